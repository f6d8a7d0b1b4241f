import re

import pytest
from rich.cells import cell_len

from hdarepro.reports.formats import FORMATS, render
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.table import Table, Value
from tests.made_up import made_up


@pytest.mark.parametrize("n_methods", [2, 7, 25])
@pytest.mark.parametrize("terminal", [False, True])
def test_a_table_fits_100_columns_and_loses_no_cell(n_methods, terminal):
    scores = {f"m{n}": [[n + 10, n + 12], [n + 50, n + 52]] for n in range(n_methods)}
    text = render(result_tables(made_up(scores, title="long " * 40)), "text", terminal)
    text = re.sub("\033.*?m", "", text)
    assert max(map(len, text.splitlines())) <= 100
    rows = " ".join(line for line in text.splitlines() if line.startswith("s → t2"))
    assert re.findall(r"(\d+)\.00 ?± ?1.41", rows) == [str(n + 51) for n in range(n_methods)]


def test_long_words_are_wrapped_in_their_column():
    words = [f"word{number}" for number in range(40)]
    table = Table("T", ["Claim", "p"], [[Value(" ".join(words)), Value("0.5", 0.5)]])
    text = render([table], "text")
    assert max(map(len, text.splitlines())) <= 100
    assert re.findall(r"word\d+", text) == words


def test_wide_letters_stay_in_line():
    rows = [[Value(name), Value("1", 1)] for name in ("我们", "ab")]
    lines = render([Table("T", ["S", "n"], rows)], "text").splitlines()[2:]
    assert len(set(map(cell_len, lines))) == 1


@pytest.mark.parametrize("form", FORMATS)
def test_escapes_and_undecodable_names_are_spelled_out(form):
    bad = "\033[2Jcaf\udce9\n"
    text = render([Table(bad, [bad], [[Value(bad)]], bad, [bad], blocks={0: bad})], form)
    assert "\033" not in text
    assert text.encode().count(b"udce9") >= 5
