"""Build assets/fonts/Fallback.ttf: a subset of the Noto fonts with characters that Inter lacks.

It needs fonttools, and a folder that holds the regular weight of each family in `SOURCES`, as the
npm packages `@expo-google-fonts/noto-*` have it: python client/tools/make_fallback_font.py FOLDER
"""

import sys
from collections.abc import Container
from pathlib import Path
from tempfile import TemporaryDirectory

from fontTools import merge, subset, ttLib
from fontTools.ttLib.scaleUpem import scale_upem

FONTS = Path(__file__).parents[1] / "playhall_client/assets/fonts"
EM = 1000
NAME = "Playhall Fallback"
_EVERYTHING = range(sys.maxunicode)
_NAME_RECORDS = (1, 3, 4, 6)
_LINE_METRICS = {"hhea": ("ascent", "descent"), "OS/2": ("sTypoAscender", "sTypoDescender")}


def encoded(codec: str, first: int, last: int) -> set[int]:
    """Return the code points in a range of a national two-byte encoding."""
    texts = (code.to_bytes(2).decode(codec, "ignore") for code in range(first, last + 1))
    return {ord(text) for text in texts if len(text) == 1}


SOURCES: dict[str, Container[int]] = {
    "NotoSansArabic": _EVERYTHING,
    "NotoSansArmenian": _EVERYTHING,
    "NotoSansDevanagari": _EVERYTHING,
    "NotoSansGeorgian": _EVERYTHING,
    "NotoSansHebrew": _EVERYTHING,
    "NotoSansThai": _EVERYTHING,
    # Only each standard's common characters are kept. All of them would take ten times the space.
    "NotoSansSC": encoded("gb2312", 0xA1A1, 0xF7FE),
    "NotoSansJP": encoded("euc_jp", 0xA1A1, 0xCFD3),
    "NotoSansTC": encoded("big5", 0xA440, 0xC67E),
    "NotoSansKR": encoded("euc_kr", 0xA4A1, 0xA4D3) | encoded("euc_kr", 0xB0A1, 0xC8FE),
    "NotoEmoji": _EVERYTHING,
}


def main(folder: Path) -> None:
    inter = ttLib.TTFont(FONTS / "Inter-Regular.ttf")
    have = set(inter.getBestCmap())
    with TemporaryDirectory() as scratch:
        parts = [Path(scratch, f"{family}.ttf") for family in SOURCES]
        for part, (family, wanted) in zip(parts, SOURCES.items(), strict=True):
            font = ttLib.TTFont(next(folder.rglob(f"{family}_400Regular.ttf")))
            codes = {code for code in font.getBestCmap() if code in wanted} - have
            subset_font(font, codes).save(part)
            have |= codes
        whole = merge.Merger().merge(parts)
    # ImGui scales a font by its line height, so Inter's metrics give both the same em and baseline.
    for table, measures in _LINE_METRICS.items():
        for measure in measures:
            share = getattr(inter[table], measure) / inter["head"].unitsPerEm
            setattr(whole[table], measure, round(share * EM))
    for record in whole["name"].names:
        if record.nameID in _NAME_RECORDS:
            record.string = NAME
    whole.save(FONTS / "Fallback.ttf")


def subset_font(font: ttLib.TTFont, codes: set[int]) -> ttLib.TTFont:
    """Reduce the font to the outlines of these characters. ImGui reads nothing else."""
    unread = ["GSUB", "GPOS", "GDEF", "BASE", "STAT", "vhea", "vmtx", "gasp"]
    subsetter = subset.Subsetter(subset.Options(hinting=False, drop_tables=unread))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    scale_upem(font, EM)
    return font


if __name__ == "__main__":
    main(Path(sys.argv[1]))
