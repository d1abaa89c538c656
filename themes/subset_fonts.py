#!/usr/bin/env python3
"""Cut the default theme's fonts from their npm packages, and write the stylesheet that declares them.

    pip install fonttools brotli
    npm install --prefix /tmp/fonts inter-ui@4.1.1 @fontsource-variable/literata@5.3.1 @fontsource/stix-two-math@5.3.0
    python3 themes/subset_fonts.py /tmp/fonts/node_modules

Each text face is cut in two: what nearly every English page needs, and the rest of Latin-1, which a browser
fetches only for a page that uses it. To keep a first view light, only the upright serif keeps its kerning.
"""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from fontTools import subset
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.varLib import instancer

THEME = Path(__file__).parent / "default"


def span(first: int, last: int) -> set[int]:
    return set(range(first, last + 1))


PROSE = span(0x20, 0x7E) | {ord(c) for c in "\u00a0×÷−–—±·…²³µ‘’“”"}
SYMBOLS = {ord(c) for c in "→←↑↓↩≈≠≤≥∞√Σ⊕✓✗"}
ACCENTS = (span(0xA0, 0xFF) | {ord(c) for c in "Œœ€•„‚‹›"}) - PROSE
# Signs that belong to code or to sums, and so are seldom set in the serif or in its italic.
CODE = {ord(c) for c in "#$@\\^`{|}~_"}
SUMS = {ord(c) for c in "%&*+<=>[]×÷−±·²³µ"}
MATHS = (
    span(0x20, 0x7E) | span(0xA0, 0xBF) | {0xD7, 0xF7, 0x131, 0x237} | span(0x2C6, 0x2DD) | span(0x300, 0x332)
    | span(0x391, 0x3F5) | span(0x2000, 0x2064) | span(0x20D0, 0x20E1) | span(0x2102, 0x2138) | span(0x2190, 0x21D5)
    | span(0x2200, 0x22F1) | span(0x2308, 0x230B) | span(0x239B, 0x23B7) | span(0x23DC, 0x23DF) | span(0x27E6, 0x27FC)
    | span(0x2A00, 0x2A06) | span(0x1D400, 0x1D4B5) | span(0x1D538, 0x1D550) | span(0x1D6E2, 0x1D71B)
)  # fmt: skip
# The other alphabets and symbols. A browser fetches them only for a page that uses one.
MORE_MATHS = (
    span(0xC0, 0x17F) | span(0x333, 0x338) | span(0x2100, 0x214F) | span(0x2190, 0x23FF) | span(0x24C8, 0x24C8)
    | span(0x25A0, 0x25FF) | span(0x2605, 0x2606) | span(0x2660, 0x266F) | {0x2713, 0x2720} | span(0x27C0, 0x27FF)
    | span(0x2980, 0x2AFF) | span(0x1D400, 0x1D7FF)
) - MATHS  # fmt: skip


@dataclass
class Face:
    name: str
    family: str
    source: str
    licence: str
    axes: dict[str, float | tuple[float, float]]
    features: list[str]
    cuts: dict[str, set[int]]
    weight: str = "400"
    style: str = "normal"


LITERATA = "@fontsource-variable/literata"
FACES = [
    Face("inter", "Inter", "inter-ui/variable/InterVariable.woff2", "inter-ui/LICENSE.txt",
         {"opsz": 14, "wght": (400, 650)}, ["tnum"], {"": PROSE | SYMBOLS, "-accents": ACCENTS},
         weight="400 650"),
    Face("literata", "Literata", f"{LITERATA}/files/literata-latin-opsz-normal.woff2", f"{LITERATA}/LICENSE",
         {"opsz": 16, "wght": 400}, ["kern"], {"": PROSE - CODE, "-accents": ACCENTS | CODE}),
    Face("literata-italic", "Literata", f"{LITERATA}/files/literata-latin-opsz-italic.woff2", f"{LITERATA}/LICENSE",
         {"opsz": 16, "wght": 400}, [], {"": PROSE - CODE - SUMS, "-accents": ACCENTS | CODE | SUMS},
         style="italic"),
    Face("maths", "STIX Two Math", "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2",
         "@fontsource/stix-two-math/LICENSE", {}, ["ssty", "dtls", "flac"], {"": MATHS}),
    # It is a family of its own, as a browser takes its layout rules and stretched signs from one file.
    Face("maths-more", "STIX Two Math More", "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2",
         "", {}, [], {"": MORE_MATHS}),
]  # fmt: skip


def lower_primes(font: TTFont) -> None:
    """Draw the primes large and low, as TeX's are. MathML sets them as superscripts, which shrinks and raises them."""
    glyphs, names = font["glyf"], font.getBestCmap()
    scale, bottom = 1.45, 40
    outlines = {}
    for name in (names[prime] for prime in span(0x2032, 0x2037) | {0x2057}):
        outline = DecomposingRecordingPen(font.getGlyphSet())
        font.getGlyphSet()[name].draw(outline)
        pen = TTGlyphPen(None)
        outline.replay(TransformPen(pen, (scale, 0, 0, scale, 0, bottom - scale * glyphs[name].yMin)))
        outlines[name] = pen.glyph()
    for name, glyph in outlines.items():
        glyphs[name] = glyph
        font["hmtx"][name] = tuple(round(scale * length) for length in font["hmtx"][name])


def join_stretched_parts(font: TTFont) -> None:
    """Let the parts of each long arrow overlap. Chromium never stretches an arrow whose head may not, as STIX's."""
    variants = font["MATH"].table.MathVariants
    for construction in variants.HorizGlyphConstruction:
        for part in construction.GlyphAssembly.PartRecords[1:] if construction.GlyphAssembly else []:
            part.StartConnectorLength = max(part.StartConnectorLength, variants.MinConnectorOverlap)


def cut(face: Face, packages: Path, characters: set[int], target: Path) -> set[int]:
    """Write the glyphs of `characters` to `target`, and return those that the font has."""
    font = TTFont(packages / face.source, recalcTimestamp=False)
    if "MATH" in font:
        lower_primes(font)
    subsetter = subset.Subsetter(subset.Options(layout_features=face.features, hinting=False))
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    if face.axes:
        font = instancer.instantiateVariableFont(font, face.axes)
    if "MATH" in font:
        join_stretched_parts(font)
    font.flavor = "woff2"
    font.save(target)
    return set(font.getBestCmap())


def unicode_range(characters: set[int]) -> str:
    firsts = sorted(c for c in characters if c - 1 not in characters)
    lasts = sorted(c for c in characters if c + 1 not in characters)
    return ", ".join(f"U+{a:X}" if a == b else f"U+{a:X}-{b:X}" for a, b in zip(firsts, lasts, strict=True))


def main() -> None:
    packages = Path(sys.argv[1])
    rules = ["/* Written by themes/subset_fonts.py. */"]
    for face in FACES:
        if face.licence:
            shutil.copy(packages / face.licence, THEME / "fonts" / f"LICENSE-{face.family.replace(' ', '-')}.txt")
        for suffix, characters in face.cuts.items():
            file = f"fonts/{face.name}{suffix}.woff2"
            kept = cut(face, packages, characters, THEME / file)
            lines = [f'font-family: "{face.family}"', f'src: url("{file}")', f"font-weight: {face.weight}"]
            lines += [f"font-style: {face.style}", "font-display: swap"]
            if len(face.cuts) > 1:
                lines.append(f"unicode-range: {unicode_range(kept)}")
            rules.append("@font-face {\n" + "".join(f"  {line};\n" for line in lines) + "}")
    (THEME / "styles/fonts.css").write_text("\n\n".join(rules) + "\n")


if __name__ == "__main__":
    main()
