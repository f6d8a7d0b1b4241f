"""Users' text stays text."""

import csv
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

TITLE = r"=1+1 <script>alert(1)</script> R&D_x 5% a|b $x^2$ \input{z} *b* [c](d) #1 ~"
LABEL = "=A1 <b>&amp;_%|"
DOMAIN = "a_<i>&%|"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture
def result(lab):
    result = lab.run(
        title=TITLE,
        notes=[TITLE],
        dataset={"domains": {DOMAIN: {"path": "lab.csv"}, "field": {"path": "field.csv"}}},
        tasks=[f"{DOMAIN} -> field"],
        methods={"svm": {}, "dca": {"label": LABEL, "params": {"dim": 2, "rounds": 2}}},
        claims=[{"method": "dca", "beats": ["svm"], "statement": TITLE}],
        figures=[{"name": "rounds", "kind": "rounds"}],
    )
    lab.ok("report", "results")
    return result


@pytest.mark.parametrize("file", ["report.html", "report.md", "study/table.md"])
def test_html_and_markdown(lab, result, file):
    text = (lab.folder / "results" / file).read_text("utf-8")
    page = Page(text if file.endswith("html") else MarkdownIt().enable("table").render(text))
    assert {TITLE, LABEL, f"{DOMAIN} → field"} <= set(page.texts)
    assert "table" in page.tags
    assert not page.tags & {"script", "i", "em"}
    if file.endswith("html"):  # it is self-contained, but for its link to the config
        assert [at for at in page.addresses if not at.startswith("data:")] == ["../study.yaml"]


@pytest.mark.parametrize("command", ["table", "compare"])
def test_csv(lab, result, command):
    rows = csv.reader(lab.ok(command, "results", "--format", "csv").out.splitlines())
    cells = [cell for row in rows for cell in row]
    assert f"'{TITLE}" in cells
    assert not any(cell.startswith("=") for cell in cells)


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX"
)
def test_latex_compiles_to_the_same_words(lab, result):
    tables = "".join(lab.ok(c, "results", "--format", "latex").out for c in ("table", "compare"))
    lab.write(
        "paper.tex",
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{tables}\end{{document}}",
    )
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], check=True, stdin=subprocess.DEVNULL)
    words = subprocess.check_output(["pdftotext", "paper.pdf", "-"], text=True)
    assert all(part in words for part in ("<script>alert(1)</script>", "5% a|b", r"\input{z}"))


def test_latex_escapes(lab, result):
    table = lab.ok("table", "results", "--format", "latex").out
    assert r"=A1 \textless{}b\textgreater{}\&amp;\_\%\textbar{}" in table
    assert r"\$x\textasciicircum{}2\$ \textbackslash{}input\{z\}" in table
