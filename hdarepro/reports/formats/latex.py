"""Plain text as LaTeX, and tables as LaTeX that needs only the booktabs package."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil

from hdarepro.reports.tables.table import MARKS, QUOTED, Table, Value

log = logging.getLogger(__name__)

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

PAGE_LETTERS = 120  # across the two columns of a conference page, at \scriptsize
# At \small, counting the gaps between a table's columns:
COLUMN_LETTERS = 58  # across one of the two
SMALL_LETTERS = 80  # across a page of one column; a wider table is set in \scriptsize
_GAP_LETTERS = 3
PAGE_LINES = 44
_NOTE_LETTERS = 75  # in a line of a caption or a note
_NARROWEST = 18  # of a column whose words are wrapped
_MAX_FLOATS = 30  # LaTeX fails when some 50 are waiting for a page
_QUOTED = r"$^\S$"  # raised like the other marks, but not within a text such as "see §3"

# graphicx defines \resizebox. Without it, the table keeps its size.
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
_IN_PLACE_OF_GRAPHICX = r"\providecommand{\resizebox}[3]{#3}"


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


def latex_tables(tables: Sequence[Table]) -> list[str]:
    """Each table as one float, or as several if it is too long for a page."""
    parts, uses, n_floats = [], Counter[str](), 0
    for table in tables:
        label = table.label or label_for(table.title)
        uses[label] += 1
        floats = _Floats(table).all(label if uses[label] == 1 else f"{label}-{uses[label]}")
        for at in range(len(floats)):
            n_floats += 1
            if n_floats % _MAX_FLOATS == 0:
                floats[at] += "\n\\clearpage"
        comments = [*_needs(table, "".join(floats)), *(f"% {text}" for text in table.warnings)]
        parts.append("\n".join([*comments, *floats]))
    return parts


def label_for(*names: str) -> str:
    """Return a LaTeX label made of these names, such as tab:office_decaf_to_surf."""
    text = unicodedata.normalize("NFKD", "-".join(names)).encode("ascii", "ignore").decode()
    return "tab:" + ("-".join(re.findall(r"[\w.]+", text.lower())) or "results")


def _needs(table: Table, latex: str) -> Iterator[str]:
    """Yield the comments that name the packages and the engine that a table needs."""
    yield r"% Needs \usepackage{booktabs}. With graphicx too, it shrinks to fit the page."
    if letters := beyond_pdflatex(latex):
        need = f"needs XeLaTeX or LuaLaTeX, with fontspec and a font that has {letters}"
        log.warning("the LaTeX table '%s' %s", table.title, need)
        yield f"% It {need}"
        yield r"\tracinglostchars=2 % so that TeX warns of each letter that the font lacks"


class _Floats:
    """Sets one table as LaTeX floats: one, or one for each page that it needs."""

    def __init__(self, table: Table) -> None:
        self.table, self.numeric = table, table.numeric
        texts = table.header, *([value.text for value in row] for row in table.rows)
        self.lengths = [max(map(len, column)) for column in zip(*texts, strict=True)]
        self.widths = table.narrowed_widths(self.lengths, PAGE_LETTERS, _NARROWEST)
        if sum(self.widths) > PAGE_LETTERS:  # it is cut into parts anyway
            self.widths = [min(length, PAGE_LETTERS // 3) for length in self.lengths]
        letters = sum(self.widths) + _GAP_LETTERS * len(self.widths)
        self.is_wide, self.is_dense = letters > COLUMN_LETTERS, letters > SMALL_LETTERS

    def all(self, label: str) -> list[str]:
        table, pages = self.table, self._pages()
        name = "table*" if self.is_wide else "table"
        gap = 5 if any(value.sign for value in table.values) else 3  # a sign hangs in it
        size = rf"\scriptsize\setlength{{\tabcolsep}}{{{gap}pt}}" if self.is_dense else r"\small"
        floats = []
        for number, tabulars in enumerate(pages):
            lines = [rf"\begin{{{name}}}", rf"\centering{size}{_IN_PLACE_OF_GRAPHICX}"]
            if number == 0:
                lines += [rf"\caption{{{self._caption()}}}", rf"\label{{{label}}}"]
            else:
                lines.append(r"{\normalsize\tablename~\thetable{} (continued)\par}")
            lines += tabulars
            if number == len(pages) - 1 and table.footnotes:
                lines.append(
                    r"\par\smallskip\raggedright" + ("" if self.is_dense else r"\footnotesize")
                )
                lines += [rf"{self._text(note)}\par" for note in table.footnotes]
            floats.append("\n".join([*lines, rf"\end{{{name}}}"]))
        return floats

    def _caption(self) -> str:
        table, values = self.table, self.table.values
        title = table.latex_title or ": ".join(map(self._text, table.title.split(": ")))
        sentences = [f"{title.removesuffix('.')}.", latex_text(table.legend)]
        if any(value.second for value in values):
            sentences.append("The best is in bold, and the second best underlined.")
        elif any(value.best for value in values):
            sentences.append("The best is in bold.")
        return " ".join(filter(None, sentences))

    def _pages(self) -> list[list[str]]:
        """The tabulars of each page: one for each group of columns, cut where a page is full."""
        table = self.table
        notes = sum(ceil(len(note) / _NOTE_LETTERS) for note in table.footnotes)
        pages: list[list[str]] = [[]]
        used = ceil(len(self._caption()) / _NOTE_LETTERS)
        groups = table.column_groups(self.widths, PAGE_LETTERS)
        for columns in groups:
            rows: list[int] = []
            used += 3  # the header and its rules
            for at, row in enumerate(table.rows):
                height = max(ceil(len(row[c].text) / max(self.widths[c], 1)) for c in columns)
                height += at in table.blocks
                if at == len(table.rows) - 1 and columns is groups[-1]:
                    height += notes
                if used + height > PAGE_LINES and (rows or pages[-1]):
                    pages[-1] += self._tabular(rows, columns) if rows else []
                    pages.append([])
                    rows, used = [], 4
                rows.append(at)
                used += height
            pages[-1] += self._tabular(rows, columns)
        return pages

    def _tabular(self, rows: list[int], columns: list[int]) -> list[str]:
        table, ruled = self.table, self.table.ruled_rows
        alignment = "".join("r" if self.numeric[at] else "l" for at in columns)
        lines = [
            rf"\par\medskip{_SHRINK_TO_FIT}{{\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            self._line(list(map(Value, table.header)), columns),
        ]
        for at in rows:
            if at == rows[0] or at in table.blocks or at in ruled:
                lines.append(r"\midrule")
            if table.blocks and (at == rows[0] or at in table.blocks):
                heading = latex_text(table.blocks[max(s for s in table.blocks if s <= at)])
                lines.append(rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{heading}}}}} \\")
            lines.append(self._line(table.rows[at], columns))
        return [*lines, r"\bottomrule", r"\end{tabular}}"]

    def _line(self, row: list[Value], columns: list[int]) -> str:
        entries = []
        for at in columns:
            value, text = row[at], self._text(row[at].text)
            if self.is_dense and value.std is not None:
                text = text.replace(" ", r"\,")
            if value.best:
                text = rf"\textbf{{{text}}}"
            if value.second:
                text = rf"\underline{{{text}}}"
            if value.sign:  # it hangs in the gap, so that the digits stay in line
                text += rf"\rlap{{{latex_text(value.sign)}}}"
            if len(value.text) > self.widths[at]:
                text = rf"\parbox[t]{{{self.widths[at] / 2:g}em}}{{\raggedright {text}\strut}}"
            entries.append(text)
        return " & ".join(entries) + r" \\"

    def _text(self, text: str) -> str:
        """Return a heading, a value or a note: the config's own LaTeX for it, or else escaped."""
        name = text.rstrip(MARKS)
        marks = latex_text(text.removeprefix(name)).replace(QUOTED, _QUOTED)
        if name in self.table.latex:
            return f"{{{self.table.latex[name]}}}{marks}"
        if name.startswith(f"{QUOTED} "):
            return _QUOTED + latex_text(text.removeprefix(QUOTED))
        return latex_text(name) + marks
