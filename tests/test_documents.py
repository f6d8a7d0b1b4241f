import pytest

from hdarepro.documents import parse, with_value


@pytest.mark.parametrize(
    ("text", "value"),
    [("1e-3", 0.001), ("1E3", 1000.0), (".5", 0.5), ("010", 10), ("1:30", "1:30"), ("-2", -2)],
)
def test_numbers_are_read_as_people_type_them(text, value):
    found = parse(f"key: {text}")["key"]
    assert (found, type(found)) == (value, type(value))


def test_a_key_is_never_a_boolean():
    assert parse("no: 1\non: 2") == {"no": 1, "on": 2}


def test_setting_a_dotted_key_leaves_the_original_alone():
    original = {"methods": {"a.b": {"params": {"C": 1}}}}
    changed = with_value(original, "methods.a.b.params.C", 2)
    assert changed == {"methods": {"a.b": {"params": {"C": 2}}}}
    assert original["methods"]["a.b"]["params"]["C"] == 1


@pytest.mark.parametrize(
    "form",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: f"---\n{text}\n\n...\n".encode(),
    ],
    ids=["BOM", "CRLF", "UTF-16", "document marks"],
)
def test_an_editors_form_gives_the_same_result(lab, form):
    clean = lab.run(title="Grüße").trials
    path = lab.folder / "study.yaml"
    path.write_bytes(form(path.read_text(encoding="utf-8")))
    assert "Grüße" in lab.ok("run", path).out
    assert lab.result().trials.equals(clean)


ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no `key: value` lines"),
        ("trials: 1\nseed: 0\ntrials: 2", "line 3: duplicate key 'trials', first on line 1"),
        ("tasks:\n\t- a -> b", "line 2, column 1: not valid YAML"),
        ("title: !!python/object/apply:os.getcwd []", "is not allowed"),
        ("# " + "x" * 300_000, "over the limit of 256,000 bytes"),
        (ALIAS_BOMB, "over the limit of 100,000 values"),
        ("a: &a [*a]", "nested over the limit"),
        ("a: " + "[" * 5000 + "]" * 5000, "nested over the limit"),
    ],
    ids=["empty", "duplicate", "tab", "code", "size", "aliases", "cycle", "depth"],
)
def test_bad_yaml_is_refused_with_its_cause(lab, text, cause):
    message = lab.refused("run", lab.write("bad.yaml", text))
    assert "bad.yaml" in message
    assert cause in message


def test_another_encoding_is_named(lab):
    (lab.folder / "bad.yaml").write_bytes("title: Grüße".encode("cp1252"))
    assert "save it as UTF-8" in lab.refused("run", "bad.yaml")


def test_no_is_a_word_in_the_data_and_false_elsewhere():
    text = "domains: {a: {relabel: {maybe: no}, where: {land: [NO, on]}, header: no}}\nflag: no"
    keys = {"relabel": {"maybe": "no"}, "where": {"land": ["NO", "on"]}, "header": False}
    assert parse(text) == {"domains": {"a": keys}, "flag": False}
    assert parse("no", "dataset.domains.a.relabel.maybe") == "no"
    assert parse("no", "methods.mine.params.balanced") is False
