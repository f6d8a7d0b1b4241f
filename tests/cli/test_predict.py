import re
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.prediction.domains import domain, with_few


@pytest.fixture
def truth(lab):
    """lab.csv and field.csv, with ids. Returns the field's labels, twelve of which it holds."""
    for name, seed in (("lab", 0), ("field", 1)):
        X, y = domain(seed)
        table = pd.DataFrame(X).add_prefix("x").round(3)
        table.insert(0, "plot_id", [f"{name}-{at}" for at in range(len(y))])
        table.assign(tree=y if name == "lab" else with_few(y)).to_csv(f"{name}.csv", index=False)
    return y


def predicted(lab, target, *flags):
    out = lab.ok("predict", "lab.csv", target, "--label", "tree", "--out", "-", *flags).out
    return pd.read_csv(StringIO(out))


def test_it_writes_rows_predictions_and_ids_and_says_what_it_used(lab, truth):
    out = lab.ok("predict", "lab.csv", "field.csv", "--label", "tree").out
    assert all(words in out for words in ("a blend of", "label rows chosen at random"))
    table = pd.read_csv("predictions.csv")
    assert list(table.columns) == ["row", "prediction", "given_label", "plot_id"]
    assert (table.row.tolist(), table.plot_id[89]) == (list(range(1, 91)), "field-89")
    assert np.mean(table.prediction == truth) > 0.95
    assert table.given_label.dropna().tolist() == list(truth[:12])


@pytest.mark.parametrize("has_labels", [True, False])
def test_pandas_r_and_a_european_excel_give_the_same_predictions(lab, truth, has_labels):
    table = pd.read_csv("field.csv")
    table = table if has_labels else table.drop(columns="tree")
    table.to_csv("clean.csv", index=False)
    table.to_csv("pandas.csv")
    table.set_axis(table.index + 1).to_csv("r.csv", na_rep="NA", index_label="")
    table.to_csv(
        "excel.csv", index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n"
    )
    clean, *others = (
        predicted(lab, f"{name}.csv", "--scores", "--method", "na")
        for name in ("clean", "pandas", "r", "excel")
    )
    for other in others:
        pd.testing.assert_frame_equal(other[clean.columns], clean)


def test_a_config_gives_files_their_keys_and_may_name_the_method(lab, truth):
    files = (
        "{lab: {path: lab.csv, label: tree}, field: {path: field.csv, label: tree, rows: [4, 60]}}"
    )
    lab.write("keys.yaml", f"dataset: {{domains: {files}}}\n")
    assert "a blend of" in lab.ok("predict", "keys.yaml").out
    assert pd.read_csv("predictions.csv").row.tolist() == list(range(4, 61))
    lab.write("one.yaml", "extends: keys.yaml\nmethods: {mine: {use: svm, label: Mine}}\n")
    assert "Method: Mine, as asked" in lab.ok("predict", "one.yaml").out


def test_no_input_is_an_output_and_no_edited_file_is_lost(lab, truth):
    command = "predict", "lab.csv", "field.csv", "--label", "tree", "--method", "nn"
    before = Path("field.csv").read_bytes()
    assert "another --out" in lab.refused(*command, "--out", "field.csv")
    assert Path("field.csv").read_bytes() == before

    lab.ok(*command)
    lab.ok(*command, "--scores", "--method", "svm")
    assert len(list(Path().glob("predictions*"))) == 1
    pd.read_csv("predictions.csv").assign(checked="yes").to_csv("predictions.csv", index=False)
    assert "predictions.kept-1.csv" in lab.ok(*command).err
    assert "checked" in pd.read_csv("predictions.kept-1.csv")


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("p.csv.gz", pd.read_csv),
        ("p.tsv.xz", pd.read_table),
        ("p.json", pd.read_json),
        ("p.XLSX", pd.read_excel),
        ("p.parquet", pd.read_parquet),
    ],
)
def test_the_suffix_names_the_format(lab, truth, name, read):
    command = "predict", "lab.csv", "field.csv", "--label", "tree", "--method", "svm", "--scores"
    lab.ok(*command)
    lab.ok(*command, "--out", name)
    found, expected = (table.fillna("") for table in (read(name), pd.read_csv("predictions.csv")))
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize("name", ["p.mat", "p.xlsx.gz", "p.csv.zip"])
def test_a_format_that_cannot_be_written_is_refused_before_reading(lab, name):
    assert "end --out in" in lab.refused("predict", "absent.csv", "absent.csv", "--out", name)


def test_flags_stand_in_for_a_config(lab, truth):
    for name in ("lab", "field"):
        table = pd.read_csv(f"{name}.csv").drop(columns="plot_id").assign(batch=np.arange(90) // 9)
        table.to_csv(f"{name}.txt", index=False, header=False)
    flags = "--no-header --label 6 --ignore 4,5 --group 7 --metric macro_f1 --scale source"
    out = " ".join(lab.ok("predict", "lab.txt", "field.txt", *flags.split()).out.split())
    for words in ("90 rows of 3 features", "source's scale"):
        assert words in out
    assert np.mean(pd.read_csv("predictions.csv").prediction == truth) > 0.95


def test_a_refusal_that_names_a_key_shows_the_flag_and_a_config_that_works(lab, truth):
    table = pd.read_csv("lab.csv").drop(columns="plot_id").assign(tree=np.arange(90) % 3)
    table.to_csv("bare, 1.csv", index=False, header=False)
    table.drop(columns="tree").add(0.5).to_csv("field.csv", index=False)
    assert "--label" in lab.refused("predict", "lab.csv", "field.csv")
    message = lab.refused("predict", "bare, 1.csv", "field.csv", "--label", "6")
    assert "--no-header" in message
    config = re.search("dataset: .*", message)[0]
    lab.write("files.yaml", config.replace("label:", "header: false, label:", 1))
    assert "Wrote 90" in lab.ok("predict", "files.yaml", "--method", "nn").out


def test_numbers_are_written_as_the_files_spell_them(lab, truth):
    for name in ("lab.csv", "field.csv"):
        text = Path(name).read_text()
        Path(name).write_text(text.replace("ash", "01").replace("elm", "02").replace("oak", "10"))
    lab.ok("predict", "lab.csv", "field.csv", "--label", "tree", "--method", "svm", "--scores")
    table = pd.read_csv("predictions.csv", dtype=str)
    assert set(table.prediction) == set(table.given_label.dropna()) == {"01", "02", "10"}
    assert "score_01" in table


def test_labels_keep_their_spelling_but_run_no_formula(lab, truth):
    for name in ("lab.csv", "field.csv"):
        Path(name).write_text(Path(name).read_text().replace("ash", "=2+3").replace("elm", "-ve"))
    assert set(predicted(lab, "field.csv").prediction) == {"'=2+3", "-ve", "oak"}
    lab.ok(
        "predict", "lab.csv", "field.csv", "--label", "tree", "--method", "nn", "--out", "p.xlsx"
    )
    assert set(pd.read_excel("p.xlsx").prediction) == {"=2+3", "-ve", "oak"}


def test_one_data_file_alone_is_refused(lab, truth):
    assert "a source file and a target file" in lab.refused("predict", "lab.csv")


@pytest.mark.parametrize(("target", "command"), [("field.csv", "predict"), ("whole.csv", "run")])
def test_init_starts_a_study_from_two_files(lab, truth, target, command):
    pd.read_csv("field.csv").assign(tree=truth).to_csv("whole.csv", index=False)
    err = lab.ok("init", "my study", "lab.csv", target, "--label", "tree").err
    assert f"next: hdarepro {command} 'my study/experiment.yaml'" in err
    flags = ["--trials", 1] if command == "run" else []
    out = lab.ok(command, "my study/experiment.yaml", *flags).out
    assert ("Ours" if command == "run" else "Wrote 90 predictions") in out
