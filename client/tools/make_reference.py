"""Writes the two references in docs/authors: python client/tools/make_reference.py

Each page has an outline in `reference/`, which is Markdown with lines of three more kinds:

    ::: playhall.Result              A class, with each public member that no other line names
    ::: playhall.Game setup result   Only these members of a class or a module
    ::- playhall.Game dump           Members that only the platform uses, which are left out

Signatures and descriptions come from the source. Whatever is listed needs a docstring, unless it is
an attribute that its class, its constructor or its part of the outline names in backticks.
"""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

import griffe
from griffe import Attribute, Class, Function, Object, ParameterKind

ROOT = Path(__file__).parents[2]
OUTLINES = Path(__file__).parent / "reference"
PAGES = ("game-reference.md", "scene-reference.md")

_NOTICE = "<!-- Made by client/tools/make_reference.py. Change a docstring or its outline. -->"
_DIRECTIVE = re.compile(r"^::([:-]) (\S+)(.*)$", re.MULTILINE)
_FACTORIES = {"field(default_factory=list)": "[]", "field(default_factory=dict)": "{}"}
_WIDTH = 120
_LONGEST_VALUE = 48


@cache
def load_source() -> griffe.ModulesCollection:
    """Read the public packages, without importing them."""
    loader = griffe.GriffeLoader(search_paths=[ROOT / "shared", ROOT / "client"])
    for package in ("playhall", "playhall_client"):
        loader.load(package)
    return loader.modules_collection


class Page:
    """An outline that has been filled in from the source."""

    def __init__(self, outline: str, source: griffe.ModulesCollection) -> None:
        self._source = source
        self.undescribed: list[str] = []
        """The path of everything that is listed, but has no description."""
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        for _, path, names in _DIRECTIVE.findall(outline):
            self._named[self._find(path).path].update(names.split())
        parts = re.split(r"(?m)^(?=#+ )", outline)
        text = "".join(map(self._fill_in, parts)).replace("{contents}", _contents(outline))
        self.text = re.sub(r"\n{3,}", "\n\n", f"{_NOTICE}\n\n{text}").strip() + "\n"

    def _find(self, path: str) -> Object:
        found = self._source[path]
        target: Object = found.final_target if found.is_alias else found
        return target

    def _fill_in(self, part: str) -> str:
        prose = _DIRECTIVE.sub("", part)

        def expand(line: re.Match[str]) -> str:
            kind, path, names = line.groups()
            members = [self._find(f"{path}.{name}") for name in names.split()]
            if kind == "-":
                return ""
            owner = self._find(path)
            if members:
                return self._list(members, f"{prose} {_description(owner)}", f"{owner.name}.")
            return self._whole(owner, prose)

        return _DIRECTIVE.sub(expand, part)

    def _whole(self, owner: Object, prose: str) -> str:
        """Return a class's introduction, and the rest of the members of it or of a module."""
        rest = [
            self._find(f"{owner.path}.{name}")
            for name in _public_members(owner)
            if name not in self._named[owner.path]
        ]
        if not isinstance(owner, Class):
            return self._list(rest, prose, f"{owner.name}.")
        about = _description(owner)
        made = [_description(member) for member in rest if member.name == "__init__"]
        listed = self._list(rest, " ".join([prose, about, *made]))
        if not about:
            self.undescribed.append(owner.path)
        return f"{_wrap(f'**`{_heading(owner)}`**: {about}')}\n\n{listed}\n"

    def _list(self, members: list[Object], context: str, prefix: str = "") -> str:
        """Return a bullet for each member. Neighbours with the same description share one."""
        for member in members:
            mentioned = isinstance(member, Attribute) and f"`{member.name}`" in context
            if not (member.docstring or mentioned):
                self.undescribed.append(member.path)
        # A bare name with neither a type nor a docstring would add nothing to its mention.
        worth_listing = [m for m in members if m.docstring or _signature(m, "") != m.name]
        groups = groupby(worth_listing, _description)
        return "\n".join(_bullet(list(group), prefix) for _, group in groups)


def _public_members(owner: Object) -> list[str]:
    """Return the names in the order of the source, without overrides that say nothing new."""
    if not isinstance(owner, Class):
        exported = set(map(str, owner.exports or ()))
        return [name for name in owner.members if name in exported]
    inherited = {name for base in owner.resolved_bases for name in base.members}
    return [
        name
        for name, member in owner.members.items()
        if (member.docstring or (name != "__init__" and name not in inherited))
        and (name == "__init__" or not name.startswith(("_", "model_")))
        and not member.is_alias
    ]


def _description(thing: Object) -> str:
    return " ".join(thing.docstring.value.split()) if thing.docstring else ""


def _heading(cls: Class) -> str:
    """Return a class's name, with its fields if it is a record, or else with any base of ours."""
    if "dataclass" in cls.labels or "NamedTuple" in map(str, cls.bases):
        fields = [
            name
            for name, member in cls.attributes.items()
            if member.annotation and "property" not in member.labels and not name.startswith("_")
        ]
        by_name = any("kw_only=True" in str(each.value) for each in cls.decorators)
        return f"{cls.name}({', '.join(['*'] * by_name + fields)})"
    ours = [base.name for base in cls.resolved_bases]
    return f"class {cls.name}({', '.join(ours)})" if ours else f"class {cls.name}"


def _bullet(members: list[Object], prefix: str) -> str:
    first, about = members[0], _description(members[0])
    signatures = ", ".join(f"`{_signature(member, prefix)}`" for member in members)
    if not about:
        return f"- {signatures}"
    if "abstractmethod" in first.labels:
        about = f"**Required.** {about}"
    if len(line := f"- {signatures}: {about}") <= _WIDTH and not isinstance(first, Function):
        return line
    return f"- {signatures}\\\n{_wrap(about, '  ')}"


def _signature(member: Object, prefix: str) -> str:
    name = prefix + member.name
    if isinstance(member, Attribute):
        kind = re.sub(r"^ClassVar\[(.*)\]$", r"\1", str(member.annotation or ""))
        return name + (f": {kind}" if kind else "") + _default(member)
    if not isinstance(member, Function):
        return name
    parameters = ", ".join(_parameters(member))
    if member.parent and member.name == "__init__":
        return f"{member.parent.name}({parameters})"
    if member.parent and "classmethod" in member.labels:
        name = f"{member.parent.name}.{member.name}"
    returns = str(member.returns)
    if _is_context(member):
        inner = returns.partition("[")[2][:-1]
        return f"with {name}({parameters})" + ("" if inner == "None" else f" as {inner}")
    return f"{name}({parameters})" + ("" if returns == "None" else f" -> {returns}")


def _is_context(function: Function) -> bool:
    decorators = [str(each.value) for each in function.decorators]
    return "contextmanager" in decorators or "ContextManager" in str(function.returns)


def _parameters(function: Function) -> Iterator[str]:
    stars = {ParameterKind.var_positional: "*", ParameterKind.var_keyword: "**"}
    by_name = False
    for each in function.parameters:
        star = stars.get(each.kind, "") if each.kind else ""
        if each.kind is ParameterKind.keyword_only and not by_name:
            yield "*"
        by_name |= bool(star) or each.kind is ParameterKind.keyword_only
        if each.name not in ("self", "cls"):
            default = "" if star or each.default is None else f" = {_value(each.default)}"
            yield f"{star}{each.name}: {each.annotation}{default}"


def _default(attribute: Attribute) -> str:
    """Return the value of a constant or a field's default, but not what `__init__` assigns."""
    is_field = attribute.parent and "dataclass" in attribute.parent.labels and attribute.annotation
    declared = is_field or attribute.labels & {"module-attribute", "class-attribute"}
    if attribute.value is None or not declared:
        return ""
    value = _value(attribute.value)
    return "" if value == "..." and not is_field else f" = {value}"


def _value(expression: object) -> str:
    """Return a value as it is written, or an ellipsis if that would tell a reader nothing."""
    text = _FACTORIES.get(str(expression), str(expression))
    is_type = text.startswith(("Literal", "Callable"))
    is_opaque = re.search(r"\b_[A-Z]|^lambda|^field\(|^replace\(", text)
    return "..." if is_opaque or (len(text) > _LONGEST_VALUE and not is_type) else text


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _contents(outline: str) -> str:
    titles = re.findall(r"(?m)^## (.+)$", outline)
    anchors = (re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)
    return " ·\n".join(f"[{t}](#{anchor})" for t, anchor in zip(titles, anchors, strict=True))


def make_page(name: str) -> Page:
    return Page((OUTLINES / name).read_text("utf-8"), load_source())


def main() -> None:
    undescribed = []
    for name in PAGES:
        page = make_page(name)
        (ROOT / "docs" / "authors" / name).write_text(page.text, "utf-8", newline="\n")
        undescribed += page.undescribed
    if undescribed:
        sys.exit("\n".join(["These have no description:", *undescribed]))


if __name__ == "__main__":
    main()
