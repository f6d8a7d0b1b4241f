import re
import shutil
import subprocess
import unicodedata

import pytest

import hdarepro
from hdarepro.reports.formats import render
from hdarepro.reports.formats.latex import beyond_pdflatex, latex_text
from hdarepro.reports.tables.table import Table, Value
from tests.made_up import made_up

needs_tex = pytest.mark.skipif(
    not all(map(shutil.which, ["pdflatex", "bibtex", "pdftotext"])), reason="needs TeX"
)
METHODS = {"svm": {}, "dca": {"latex": r"DCA$_{\rho}$"}, "mine": {"use": "m.py:M", "label": "M_1"}}


def result(name="study"):
    scores = {
        "svm": [[10, 11, 12], [50, 52, 51]],
        "dca": [[20, 22, 21], [50, 51, 52]],
        "mine": [[30, 31, 33], [70, 72, 71]],
    }
    return made_up(scores, name=name, methods=METHODS, reading="Rows are scaled.")


def compiled(folder, body, options="", packages="booktabs", passes=("pdflatex",)):
    """The pages' words. Nothing may run over the margin or off the page."""
    (folder / "paper.tex").write_text(
        rf"\documentclass[{options}]{{article}}\usepackage{{{packages}}}"
        f"\\begin{{document}}\n{body}\n\\end{{document}}",
        "utf-8",
    )
    for program in passes:
        subprocess.run([program, "paper"], check=True, stdin=subprocess.DEVNULL, cwd=folder)
    log = (folder / "paper.log").read_text(errors="replace")
    assert not re.findall(r"Overfull.*|Float too large.*|.*undefined.*|.*multiply.defined.*", log)
    return subprocess.check_output(["pdftotext", "paper.pdf", "-"], text=True, cwd=folder)


def test_a_table_has_its_caption_label_raw_heading_and_marks():
    text = hdarepro.table(result(), "latex", against="dca", caption="5% more", label="tab:x")
    assert re.search(r"\\caption\{5\\% more.*second best underlined.\}\n\\label\{tab:x\}", text)
    assert r" & svm & {DCA$_{\rho}$} & M\_1 \\" in text
    low, second, best = re.search(r"t1 & (.*) \\\\", text)[1].split(" & ")
    assert re.fullmatch(r"11.00.*downarrow.*", low)
    assert second == r"\underline{21.00 $\pm$ 1.00}"
    assert re.fullmatch(r"\\textbf\{31.33.*uparrow.*", best)
    assert "rho" not in hdarepro.table(result())


def test_labels_are_distinct():
    text = hdarepro.table([result(), result(), result("b c")], "latex")
    assert re.findall(r"\\label\{(.*)\}", text) == ["tab:study", "tab:study-2", "tab:b-c"]


def test_a_table_with_other_scripts_names_its_engine(caplog):
    assert "XeLaTeX" not in hdarepro.table(made_up({"a": [[1]]}, title="é ß 25 °C × ρ"), "latex")
    text = hdarepro.table(made_up({"a": [[1]]}, title="Мир 我们"), "latex")
    assert "% It needs XeLaTeX or LuaLaTeX, with fontspec and a font that has Мир我们" in text
    assert "needs XeLaTeX" in caplog.text


@needs_tex
def test_every_letter_that_is_left_to_pdflatex_compiles(tmp_path):
    letters = (chr(code) for code in range(32, 0x2700))
    escaped = (latex_text(each) for each in letters if unicodedata.category(each)[0] != "C")
    plain = [text for text in escaped if not beyond_pdflatex(text)]
    assert len(plain) > 300
    compiled(tmp_path, r"\raggedright " + " ".join(plain))


@needs_tex
@pytest.mark.parametrize("options", ["onecolumn", "twocolumn"])
def test_every_form_compiles_with_its_citations(tmp_path, options):
    both = [result(), result("other")]
    forms = [
        {"against": "dca", "time": True},
        {"transpose": True},
        {"blocks": True},
        {"blocks": True, "transpose": True, "against": "svm"},
        *({"show": view} for view in ("summary", "ranks", "time")),
    ]
    body = [
        hdarepro.table(both, "latex", cite=True, label=f"t{number}", **form)
        for number, form in enumerate(forms)
    ]
    (tmp_path / "refs.bib").write_text(hdarepro.bibtex(both), "utf-8")
    body.append(r"Table~\ref{t3}.\raggedright\bibliographystyle{plain}\bibliography{refs}")
    passes = "pdflatex", "bibtex", "pdflatex", "pdflatex"
    words = compiled(tmp_path, "\n".join(body), options, "booktabs,graphicx", passes)
    assert "Table 6." in words
    assert "Yan" in words


@needs_tex
def test_long_and_many_tables_break_across_pages(tmp_path):
    rows = [[Value(f"row{n}"), Value("long words " * 20), Value(str(n), n)] for n in range(90)]
    long = Table("Long", ["Name", "Claim", "n"], rows, "A legend. " * 50, ["A note. " * 50])
    small = Table("Small", ["a", "b"], [[Value("x"), Value("y")]])
    words = compiled(tmp_path, render([long, *[small] * 70], "latex"), packages="booktabs,graphicx")
    assert re.findall(r"row(\d+)", words) == list(map(str, range(90)))
    assert "Table 1 (continued)" in words
    assert "Table 71: Small" in words


@pytest.mark.parametrize(
    ("caption", "latex"),
    [
        (r"With $\rho_1 = 5$ & more", r"With $\rho_1 = 5$ \& more"),
        ("For $5 or $6", r"For \$5 or \$6"),
        ("From $5-$6", r"From \$5-\$6"),
        ("$p < 5%$", r"$p < 5\%$"),
        ("$a}{$", r"\$a\}\{\$"),
        ("$ρ$", r"$\mbox{$\rho$}$"),
    ],
)
def test_a_caption_may_hold_maths(caption, latex):
    assert rf"\caption{{{latex}. " in hdarepro.table(
        made_up({"a": [[1]]}), "latex", caption=caption
    )


def test_a_configs_title_stays_text_beside_a_caption():
    both = [made_up({"a": [[1]]}, title="$x$"), result()]
    assert r"\caption{$y$: \$x\$. " in hdarepro.table(both, "latex", caption="$y$")
