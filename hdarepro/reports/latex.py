"""Tables as LaTeX that needs only the booktabs package."""

import re
import unicodedata

from hdarepro.reports.table import Table, Value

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
    def line(cells: list[Value]) -> str:
        texts = (
            rf"\textbf{{{latex_text(c.text)}}}" if c.best else latex_text(c.text) for c in cells
        )
        return " & ".join(texts) + r" \\"

    rows = list(map(line, table.rows))
    if table.ends_in_average:
        rows.insert(-1, r"\midrule")
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    wide = len(table.header) > 5
    caption = f"{table.title.removesuffix('.')}. {table.legend}".strip()
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}.",
            r"\begin{table*}",
            r"\centering" + (r"\scriptsize\setlength{\tabcolsep}{3pt}" if wide else r"\small"),
            rf"\caption{{{latex_text(caption)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            line(list(map(Value, table.header))),
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            *(rf"\par\smallskip {latex_text(note)}" for note in table.footnotes),
            r"\end{table*}",
        ]
    )
