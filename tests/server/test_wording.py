"""The server's English travels with a key, by which each window shows it in its own language."""

import ast
import re
from pathlib import Path

import pytest
import trio

import playhall_server
from playhall import Invalid, Refused
from playhall.i18n import ENGLISH
from playhall.protocol.address import Address
from playhall.protocol.framing import decode, encode
from playhall.protocol.messages import Left, Said, parse_message
from playhall.protocol.wording import translatable
from playhall_client.i18n import languages
from playhall_server.store import Ban
from tests.server.test_cluster import two_nodes, until
from tests.server.test_storage import TOKEN, running
from tests.support.halls import heard, open_hall, settle

WATCHING = "{name} is watching."
TOO_LONG = "String should have at most {count} character, not {value}."


def turkish(text):
    return languages.load("tr").translate(text)


def notices(messages):
    return [each for each in messages if isinstance(each, Said) and each.player is None]


async def refusal_of(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value


async def test_two_players_of_one_room_read_the_same_notice_each_in_their_language(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        room = await ada.create("atwar", ["me", "open"])
        await bo.join(room.code)
        adas, bos = heard(ada), heard(bo)
        await cy.watch(room.code)
        await settle()
    (hers,), (his,) = notices(adas), notices(bos)
    assert hers.wording == his.wording == {"key": WATCHING, "parameters": {"name": "Cy"}}
    assert hers.text == his.text == ENGLISH.translate(hers.translatable) == "Cy is watching."
    assert turkish(his.translatable) == "Cy izliyor."


@pytest.mark.parametrize("name", ["{name}", "{0.__class__}", "{", "100%s %(name)s"])
async def test_a_name_with_braces_or_a_percent_sign_stays_text(autojump_clock, name):
    async with open_hall() as place:
        ada, other = await place.people("Ada", name)
        room, messages = await ada.create("atwar", ["me", "me"]), heard(ada)
        await other.watch(room.code)
        await settle()
    (notice,) = notices(messages)
    assert notice.text == name + " is watching."
    assert turkish(notice.translatable) == name + " izliyor."


async def test_a_players_own_line_is_never_translated(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        room, messages = await ada.create("atwar", ["me", "me"]), heard(ada)
        await room.chat("You left.")
    (line,) = [each for each in messages if isinstance(each, Said)]
    assert (line.wording, turkish(line.translatable)) == (None, "You left.")


async def test_scripts_get_plain_strings(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room, messages = await ada.create("atwar", ["me", "me"]), heard(bo)
        error = await refusal_of(bo.join(room.code))
        await (await bo.watch(room.code)).leave()
    (left,) = [each for each in messages if isinstance(each, Left)]
    texts = notices(messages)[0].text, left.message, error.message, str(error), room.info.unrated
    assert [type(text) for text in texts] == [str] * 5


async def test_a_removal_and_the_reason_for_no_rating_are_translated(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("atwar", ["me", "me"])
        watched = await bo.watch(room.code)
        await room.kick(bo.player)
        await settle()
        error = await refusal_of(watched.replay())
    assert error.message == "The owner removed you from the room."
    assert turkish(error.translatable) == "Oda sahibi seni odadan çıkardı."
    unrated = translatable(room.info.unrated, room.info.unrated_wording)
    assert turkish(unrated) == "Bir oyuncunun iki koltuğu varsa maç puanlı olmaz."


async def test_a_refusal_of_several_parts_is_translated_but_for_the_hosts_reason(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        unknown = await refusal_of(ada.create("atwer"))
        large = await refusal_of(
            ada.create_tournament(
                "kale", format="league", entrants=[f"Bot {n}=easy" for n in range(60)]
            )
        )
        place.hall.set_bans([Ban(ada.player, "Ada", "No {spam}.", None, "mute", 0.0)], 0.0)
        muted = await refusal_of(ada.chat("Hello"))
    assert unknown.message == "There is no game 'atwer'. Did you mean 'atwar'?"
    assert turkish(unknown.translatable).startswith("'atwer' diye bir oyun yok.")
    assert "1,770" in large.message and "1770 maç" in turkish(large.translatable)  # 60 * 59 / 2
    assert muted.message == "The host has muted you. No {spam}."
    assert turkish(muted.translatable) == "Sunucu sahibi seni susturdu. No {spam}."


def test_a_bad_address_is_explained_in_turkish():
    with pytest.raises(Invalid) as caught:
        Address.parse("example.org:0")
    assert turkish(caught.value.translatable).startswith("Bu bir adres değil: port 1 ile 65535")


async def test_a_refused_action_that_is_sent_again_keeps_its_key(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw("Ada")
        room = (await raw.ask(type="create", game="atwar", seats=["me", "me"]))["room"]
        await raw.ask(type="pace", room=room, paused=True)
        act = {"room": room, "match": 1, "turn": 0, "seat": 0, "serial": 1, "action": {}}
        first = await raw.ask(type="act", **act)
        await raw.ask(type="pace", room=room, paused=False)
        again = await raw.ask(type="act", **act)
    assert again == first
    assert again["wording"] == {"key": "The match is paused.", "parameters": {}}


async def test_a_notice_keeps_its_key_through_a_restart(autojump_clock, tmp_path):
    async with running(tmp_path) as place:
        ada, bo = await place.person("Ada", token=TOKEN), await place.person("Bo")
        room = await ada.create("atwar", ["me", "me"])
        await bo.watch(room.code)
        with place.hall.transaction():
            place.hall.lobby.chat.remove_lines_of(bo.player)
        await settle()
    async with running(tmp_path) as place:
        messages = heard(ada := await place.person("Ada", token=TOKEN))
        await ada.join(room.code)
        await ada.lobby(follow=True)
    shown = {each.text: turkish(each.translatable) for each in notices(messages)}
    assert shown["Bo is watching."] == "Bo izliyor."
    assert shown["The host removed a player's lines."].startswith("Sunucu sahibi bir oyuncunun")


@pytest.mark.postgres
async def test_a_notice_reaches_the_lobby_of_another_node_with_its_key(database):
    async with two_nodes(database) as nodes:
        messages = heard(bo := await nodes.person("Bo", 2))
        await bo.lobby(follow=True)
        await nodes.admin("say", 1, text="Back at {noon}.")
        with trio.fail_after(30):
            await until(lambda: notices(messages))
    (notice,) = notices(messages)
    assert notice.text == "The host says: Back at {noon}."
    assert turkish(notice.translatable) == "Sunucu sahibi: Back at {noon}."


def nested(depth):
    wording = {"key": "You left.", "parameters": {}, "text": "Bo"}
    for _ in range(depth):
        wording = {"key": "{first} {second}", "parameters": {"first": wording, "second": ""}}
        wording["text"] = "Bo"
    return wording


def received(wording):
    said = {"type": "said", "room": None, "number": 1, "player": None, "name": ""}
    return parse_message(decode(encode(said | {"text": "Bo is watching.", "wording": wording})))


@pytest.mark.parametrize(
    "wording",
    [
        {"key": "A key of a later release.", "parameters": {}},
        {"key": WATCHING, "parameters": {}},
        {"key": WATCHING, "parameters": {"who": "Bo"}},
        {"key": WATCHING, "parameters": {"name": ["Bo"]}},
        {"key": WATCHING, "parameters": {"name": None}},
        {"key": WATCHING},
        {"key": "{name:>999999999} {name.__class__}", "parameters": {"name": "Bo"}},
        {"key": TOO_LONG, "parameters": {"count": float("inf"), "value": ""}},
        {"key": TOO_LONG, "parameters": {"count": "many", "value": ""}},
        {"key": 7, "parameters": {}},
        WATCHING,
    ],
)
def test_a_wording_that_does_not_fit_shows_the_english(wording):
    assert turkish(received(wording).translatable) == "Bo is watching."


def test_what_is_nested_too_deep_shows_its_english():
    def shown(depth):
        wording = {"key": WATCHING, "parameters": {"name": nested(depth)}}
        return turkish(received(wording).translatable).split()

    assert shown(1) == ["Ayrıldın.", "izliyor."]
    assert shown(2) == shown(50) == ["Bo", "izliyor."]


FOR_PROGRAMMERS = {
    "You have already said hello.",
    "This game has seats, so `seat` must say which acts.",
    "No draw is under way.",
    "The draw is not waiting for that. It goes on without whoever is late or drops.",
    "A share is the {} bytes that were committed to.",
    "Serial {} {}. Each new action of this seat needs a serial above {}, even after one that was "
    "refused.",
    "Say which pairing the prediction is for.",
}
"""The refusals that the window never shows."""
SENDERS = re.compile(
    r"Refused|Invalid|Redirect|Error|Left|_bad|followed_by"
    r"|.*\.(\w*notice\w*|leave|_?close|end_challenge|remove_all|announce)"
)
NOT_SENT = re.compile(r"[np]?gettext|log\.\w+|.*\.log_error")


def literal(node):
    """Return a string, or an f-string with `{}` for each value."""
    if isinstance(node, ast.JoinedStr):
        return "".join(literal(part) or "{}" for part in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def unmarked(node):
    """Yield each sentence that is not marked, and each argument that would be sent with no key."""
    if isinstance(node, ast.Expr) and literal(node.value):
        return
    if text := literal(node):
        yield from [text] if " " in text and text.endswith(".") else []
        return
    if isinstance(node, ast.Call):
        if NOT_SENT.fullmatch(function := ast.unparse(node.func)):
            return
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        for argument in arguments if SENDERS.fullmatch(function) else ():
            loses_mark = re.search(r"^str\(|\.message$|\.strip\(\)$", ast.unparse(argument))
            if literal(argument) or loses_mark or isinstance(argument, ast.BinOp):
                yield literal(argument) or ast.unparse(argument)
    for child in ast.iter_child_nodes(node):
        yield from unmarked(child)


def test_every_notice_and_refusal_that_a_player_can_see_is_marked():
    root = Path(playhall_server.__file__).parent
    folders = ("hall", "room", "match", "tournament")
    files = [file for folder in folders for file in (root / folder).glob("*.py")]
    found = {text for file in files for text in unmarked(ast.parse(file.read_text("utf-8")))}
    assert found == FOR_PROGRAMMERS


@pytest.mark.parametrize(
    "source",
    [
        "room.chat.notice(f'{name} waves')",
        "why = 'That is not allowed.'",
        "raise Refused(code, error.message)",
        "room.close(gettext('Closed.') + reason)",
    ],
)
def test_a_forgotten_mark_is_found(source):
    assert list(unmarked(ast.parse(source)))
