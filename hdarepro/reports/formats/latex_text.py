"""Plain text as LaTeX, with or without maths in it."""

import re
import unicodedata
from itertools import accumulate

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_SIGNS = {
    "→": "rightarrow",
    "←": "leftarrow",
    "↔": "leftrightarrow",
    "↑": "uparrow",
    "↓": "downarrow",
    "±": "pm",
    "×": "times",
    "·": "cdot",
    "≥": "geq",
    "≤": "leq",
    "≠": "neq",
    "≈": "approx",
    "∞": "infty",
    "‖": "Vert",
    "ℓ": "ell",
}
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    # In braces, these form no ligature, and \\ cannot take them for its argument.
    | {letter: f"{{{letter}}}" for letter in "[]*`"}
    | {letter: f"$\\{name}$" for letter, name in _SIGNS.items()}
    | {k: f"$\\{name.title() if k.isupper() else name}$" for k, name in _GREEK.items()}
    | {letter: f"$_{digit}$" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {letter: f"$^{digit}$" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\symbol{34}}",  # a bare " prints as ”, and is a command in some languages
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "⚠": r"\mbox{${\bigtriangleup}\mkern-11mu{\scriptscriptstyle!}\mkern6mu$}",
        "−": "$-$",
        "–": "--",
        "—": "---",
    }
)
# What pdfLaTeX sets without any package: these, and Latin letters with one of these accents.
_OTHER_LETTERS = "ßæÆœŒøØłŁıȷ°µ§¶©®™£€¥¡¿÷½¼¾…‘’“”•\N{NO-BREAK SPACE}"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_LAST_ACCENTED = "ž"


def maths_parts(text: str) -> list[tuple[str, bool]]:
    """Cut a text into parts, each with whether it is maths between two dollar signs.

    As in Pandoc, no space may follow the first sign or precede the second, and no digit may follow
    the second, so prices stay text.

    >>> maths_parts("$k$-NN for $5 or $6")
    [('$k$', True), ('-NN for $5 or $6', False)]
    """
    parts = re.split(r"(\$(?!\s)[^$]*[^\s$\\]\$)(?!\d)", text)
    return [(part, at % 2 == 1 and _is_balanced(part)) for at, part in enumerate(parts) if part]


def latex_with_maths(text: str) -> str:
    """Return LaTeX that sets the text's maths as maths, and all else as plain text."""
    return "".join(
        _in_maths(part) if is_maths else latex_text(part) for part, is_maths in maths_parts(text)
    )


def _in_maths(maths: str) -> str:
    """Escape what would end or break a formula: %, # and &, and letters such as ρ."""
    maths = re.sub(r"(?<!\\)[%#&]", r"\\\g<0>", maths)
    return "".join(each if each.isascii() else rf"\mbox{{{latex_text(each)}}}" for each in maths)


def _is_balanced(maths: str) -> bool:
    braces = re.findall("[{}]", re.sub(r"\\.", "", maths))
    depths = list(accumulate((1 if brace == "{" else -1 for brace in braces), initial=0))
    return min(depths) == depths[-1] == 0


def latex_text(text: str) -> str:
    """Return LaTeX that prints exactly this text."""
    parts = re.split("(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)", text)  # such pairs become one sign
    return "{}".join(part.translate(_ESCAPES) for part in parts)


def beyond_pdflatex(latex: str) -> str:
    """The letters of this LaTeX that only XeLaTeX and LuaLaTeX can set, each once."""
    return "".join(letter for letter in dict.fromkeys(latex) if not _is_plain(letter))


def _is_plain(letter: str) -> bool:
    if letter.isascii() or letter in _OTHER_LETTERS:
        return True
    parts = unicodedata.normalize("NFD", letter)
    base, accents = parts[0], parts[1:]
    return letter <= _LAST_ACCENTED and base.isascii() and all(a in _ACCENTS for a in accents)
