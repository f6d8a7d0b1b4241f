"""Plain text as LaTeX."""

import re
import unicodedata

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


def latex_text(text: str) -> str:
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
