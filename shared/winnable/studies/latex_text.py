"""A user's text as LaTeX that pdfLaTeX sets with no package, and a guess at how wide it is."""

import re
import unicodedata


def _named(signs: str, names: str) -> dict[str, str]:
    return dict(zip(signs, names.split(), strict=True))


_SUITS = "clubsuit diamondsuit heartsuit spadesuit"
_IN_MATH = {
    **_named(
        "αβγδεζηθικλμ", "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu"
    ),
    **_named("νξπρςστυφχψω", "nu xi pi rho varsigma sigma tau upsilon varphi chi psi omega"),
    **_named("ΓΔΘΛΞΠΣΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"),
    **_named("≤≥≠≈±×÷·∞", "leq geq neq approx pm times div cdot infty"),
    **_named("←→↑↓«»", "leftarrow rightarrow uparrow downarrow ll gg"),
    **_named("♣♦♥♠", _SUITS),
    **_named("♧♢♡♤", _SUITS),
}
_IN_TEXT = {
    **_named("ßæÆœŒøØłŁ…†‡§", "ss ae AE oe OE o O l L dots dag ddag S"),
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "\u2018": "textquoteleft",
    "\u2019": "textquoteright",
    "“": "textquotedblleft",
    "”": "textquotedblright",
    "–": "textendash",
    "—": "textemdash",
}
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    # After the \\ that ends a row, a bracket or a star would be read as its argument.
    **{sign: f"{{{sign}}}" for sign in "[]*`"},
    **{sign: f"$\\{name}$" for sign, name in _IN_MATH.items()},
    **{sign: f"\\{name}{{}}" for sign, name in _IN_TEXT.items()},
    "−": "$-$",
    "°": r"$^\circ$",
    "\ufe0f": "",  # It only asks for a suit to be drawn in color.
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)

# In ems, rounded up, for Computer Modern. Digits and most small letters are half an em.
_WIDTHS = {
    **dict.fromkeys(".,:;!'[]il", 0.28),
    **dict.fromkeys(" -fj()rst", 0.39),
    **dict.fromkeys("0123456789acegoz–", 0.5),
    **dict.fromkeys("bdhknpquvxy_", 0.56),
    **dict.fromkeys("MW—…", 1.2),
}
_OTHER_WIDTH = 0.84

# A word that is wider may be broken anywhere.
WIDEST_WORD = 7.0


def latex(text: str) -> str:
    """A sign that LaTeX's own fonts lack is given by its code, as in U+65E5."""
    return re.sub("-(?=-)", "-{}", "".join(map(_sign, _printable(text))))


def breakable(text: str) -> str:
    """The same for a narrow column. A line may break inside a rule set, or a very long word."""
    words = []
    for word in _printable(text).split(" "):
        pieces = [""]
        for part in re.split(r"(?<=[-:=,])", word):
            if width(part) <= WIDEST_WORD:
                pieces.append(part)
            else:
                pieces += [part[start : start + 5] for start in range(0, len(part), 5)]
        words.append(r"\allowbreak{}".join(latex(piece) for piece in pieces if piece))
    return " ".join(words)


def width(text: str) -> float:
    """In ems, and not too few."""
    return sum(_WIDTHS.get(sign, _OTHER_WIDTH) for sign in _printable(text))


def _printable(text: str) -> str:
    def spelled(sign: str) -> str:
        if sign.isspace():
            return " "
        return sign if _sign(sign) or sign in _SIGNS else f"U+{ord(sign):04X}"

    return "".join(map(spelled, unicodedata.normalize("NFC", text)))


def _sign(sign: str) -> str:
    """Empty if it cannot be set."""
    if sign in _SIGNS or " " <= sign <= "~":
        return _SIGNS.get(sign, sign)
    parts = unicodedata.normalize("NFD", sign)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return ""
