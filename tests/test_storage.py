import os
from pathlib import Path

import pytest

from hdarepro.errors import InputError
from hdarepro.storage import RECORD, check_not_inputs, path_from, write_files


def visible(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != RECORD}


def test_our_own_file_is_replaced_in_silence(tmp_path, caplog):
    for text in ("one", "two", "three"):
        write_files({tmp_path / "a.csv": text})
        write_files({tmp_path / "b.csv": text})
    assert visible(tmp_path) == {"a.csv": "three", "b.csv": "three"}
    assert not caplog.text


def test_a_foreign_file_and_an_edited_one_are_each_kept(tmp_path, caplog):
    path = tmp_path / "a.csv"
    path.write_text("mine")
    write_files({path: "one"})
    path.write_text("one, checked")
    write_files({path: "two"})
    kept = {"a.kept-1.csv": "mine", "a.kept-2.csv": "one, checked"}
    assert visible(tmp_path) == {"a.csv": "two"} | kept
    assert all(name in caplog.text for name in kept)


@pytest.mark.parametrize("present", ["", "same"])
def test_nothing_is_kept_where_nothing_is_lost(tmp_path, present):
    (tmp_path / "a.csv").write_text(present)
    write_files({tmp_path / "a.csv": "same"})
    assert visible(tmp_path) == {"a.csv": "same"}


@pytest.mark.parametrize("record", ["{", "[1]", "7"])
def test_a_damaged_record_vouches_for_nothing(tmp_path, record):
    write_files({tmp_path / "a.csv": "one"})
    (tmp_path / RECORD).write_text(record)
    write_files({tmp_path / "a.csv": "two"})
    assert visible(tmp_path) == {"a.csv": "two", "a.kept-1.csv": "one"}


def test_a_folder_in_the_way_is_refused(tmp_path):
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(InputError, match="not a plain file"):
        write_files({tmp_path / "a.csv": "one"})
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_an_input_is_no_output_under_any_name(tmp_path):
    (data := tmp_path / "wine" / "raw" / "a.csv").parent.mkdir(parents=True)
    data.write_text("x")
    (tmp_path / "link.csv").symlink_to(data)
    (tmp_path / "other").mkdir()
    check_not_inputs([tmp_path / "other", tmp_path / "new.csv"], [data])
    with pytest.raises(InputError, match="is an input"):
        check_not_inputs([tmp_path / "link.csv"], [data])
    with pytest.raises(InputError, match="holds the input"):
        check_not_inputs([tmp_path / "wine"], [data])


def test_a_path_on_another_drive_stays_absolute(tmp_path, monkeypatch):
    assert path_from(tmp_path / "a", tmp_path / "b" / "c.csv") == "../b/c.csv"

    def as_on_windows(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", as_on_windows)
    assert Path(path_from(tmp_path / "a", tmp_path / "c.csv")) == tmp_path.resolve() / "c.csv"


def test_a_rewritten_file_keeps_its_mode_and_a_link_stays_one(tmp_path):
    link, real = tmp_path / "link.csv", tmp_path / "real.csv"
    real.touch(0o600)
    link.symlink_to(real)
    for text in ("one", "two"):
        write_files({link: text})
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "two",
        0o600,
    )


def test_a_link_to_a_foreign_file_is_moved_aside_and_that_file_is_untouched(tmp_path):
    link, real = tmp_path / "link.csv", tmp_path / "real.csv"
    real.write_text("mine")
    link.symlink_to(real)
    write_files({link: "new"})
    assert (link.read_text(), real.read_text()) == ("new", "mine")
