"""Tables as LaTeX that needs only the booktabs package."""

import re
import unicodedata
from math import ceil

from hdarepro.reports.table import Table, Value

PAGE_LETTERS = 120  # across the two columns of a conference page, at \scriptsize

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
}
_SIGNS = {"→": "rightarrow", "↔": "leftrightarrow", "±": "pm", "≥": "geq", "≤": "leq", "ℓ": "ell"}
_ESCAPES = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    # In braces, these form no ligature, and \\ cannot take them for its argument.
    | {letter: f"{{{letter}}}" for letter in "[]*`"}
    | {letter: f"$\\{name}$" for letter, name in _SIGNS.items()}
    | {k: f"$\\{name.title() if k.isupper() else name}$" for k, name in _GREEK.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        "−": "$-$",
        "–": "--",
    }
)


def latex_text(text: str) -> str:
    parts = re.split("(?<=-)(?=-)", text)  # or two hyphens would become a dash
    return "{}".join(part.translate(_ESCAPES) for part in parts)


def latex_table(table: Table) -> str:
    wide = len(table.header) > 5
    caption = f"{table.title.removesuffix('.')}. {table.legend}".strip()
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table*}",
            r"\centering" + (r"\scriptsize\setlength{\tabcolsep}{3pt}" if wide else r"\small"),
            rf"\caption{{{latex_text(caption)}}}",
            *(line for columns in _column_groups(table) for line in _tabular(table, columns)),
            *(rf"\par\smallskip {latex_text(note)}" for note in table.footnotes),
            r"\end{table*}",
        ]
    )


def _column_groups(table: Table) -> list[list[int]]:
    """A table too wide for the page is stacked in parts, each with the first column."""
    texts = table.header, *([value.text for value in row] for row in table.rows)
    first, *widths = (max(map(len, column)) for column in zip(*texts, strict=True))
    parts = min(ceil(sum(widths) / max(PAGE_LETTERS - first, 1)), len(widths))
    size, others = ceil(len(widths) / parts), range(1, len(table.header))
    return [[0, *others[start : start + size]] for start in range(0, len(others), size)]


def _tabular(table: Table, columns: list[int]) -> list[str]:
    def line(row: list[Value]) -> str:
        texts = ((latex_text(row[at].text), row[at].best) for at in columns)
        return " & ".join(rf"\textbf{{{text}}}" if best else text for text, best in texts) + r" \\"

    rows = list(map(line, table.rows))
    if table.ends_in_average:
        rows.insert(-1, r"\midrule")
    numeric = table.numeric
    alignment = "".join("r" if numeric[at] else "l" for at in columns)
    return [
        rf"\par\medskip\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line(list(map(Value, table.header))),
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
    ]
