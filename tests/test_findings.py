"""The numbers in the README and the findings are those of the stored results.

Each passage below is written from the results, and must stand in its page word for word. Once
they are all cut out, no decimal number and no count such as "5 of 12" may be left.
"""

import re
from functools import cache

import pytest

import hdarepro
from hdarepro.comparison.plain_answer import plain_answers
from tests.conftest import ROOT

RESULTS = ROOT / "results"
DCA_BLOCKS = {
    "Table 1, DeCAF6 → SURF": "office_decaf_to_surf",
    "Table 1, SURF → DeCAF6": "office_surf_to_decaf",
    "Table 2, DeCAF6 → SURF": "office_caltech_decaf_to_surf",
    "Table 2, SURF → DeCAF6": "office_caltech_surf_to_decaf",
}
DCA = list(DCA_BLOCKS.values())
DCA_AS_WRITTEN = [f"{name}_first" for name in DCA]
DCA_SECOND_SEED = [f"{name}_seed1" for name in DCA]
WIFI = ["jcsl_wifi_full", "jcsl_wifi_splits"]
JCSL = ["jcsl_divergence", *WIFI]
JCSL_AS_WRITTEN = [f"{name}_first" for name in JCSL]
OFFICE, DIGITS = "jcsl_office_caltech", "jcsl_mnist_usps"
PRINTED = "jcsl_printed"
NOT_RESULTS = "Python 3.11", "arXiv 2502.13573", "6 of DCA's 18 tasks"


@cache
def compared():
    return hdarepro.compare(RESULTS)


@cache
def trials(name):
    return hdarepro.load(RESULTS / name).trials.query("not fallback")


def ours(name, method, variant=None):
    """A mean straight from trials.csv, without the stand-in data."""
    rows = trials(name).query("method == @method")
    return (rows if variant is None else rows.query("variant == @variant")).accuracy.mean()


def cells(names, paper=None):
    """The compared cells of some runs, beside the paper that each reproduces or another."""
    found = compared().cells.query("counted and verdict in ['agrees', 'higher', 'lower']")
    found = found[found.experiment.isin([names] if isinstance(names, str) else names)]
    return found[found.paper.isin([paper] if paper else ["yan2017", "fernando2015"])]


def published(name, method, paper=None):
    return cells(name, paper).query("method == @method").published.mean()


def agreeing(names, method=None):
    found = cells(names) if method is None else cells(names).query("method == @method")
    return f"{(found.verdict == 'agrees').sum()} of {len(found)}"


def comparison(name, against, variant=""):
    """The first claim's comparison with this column; None where there is none."""
    rows = compared().claims.query("experiment == @name and variant == @variant")
    return next(rows.query("against == @against").itertuples(), None)


def claim_verdicts(names):
    claims = compared().claims.drop_duplicates(["experiment", "claim"])
    return claims[claims.experiment.isin(names)].claim_verdict.tolist()


def one(number):
    return f"{number:.1f}"


def signed(number, decimals=2):
    return f"{round(number, decimals) + 0.0:+.{decimals}f}".replace("-", "−")


def effect(found):
    """In bold if it is significant."""
    if found is None:
        return "not run"
    return f"**{signed(found.effect)}**" if found.p < 0.05 else signed(found.effect)


def span(numbers, form=one):
    numbers = list(numbers)
    return f"{form(min(numbers))} to {form(max(numbers))}"


def row(*entries):
    return f"| {' | '.join(entry if isinstance(entry, str) else one(entry) for entry in entries)} |"


def baselines_above():
    return len(cells(DCA).query("method != 'dca' and verdict == 'higher'"))


def readme_passages():
    opening = (RESULTS / "report.md").read_text("utf-8")
    for paper, answer in plain_answers(compared()._verdicts).items():
        assert answer in on_one_line(opening)
        yield f"**{paper}.** {answer}"
    yield f"as printed has {one(ours(OFFICE, PRINTED))}%"
    yield f"averaged {one(ours(OFFICE, 'jcsl'))}%"
    yield f"against a published {one(published(OFFICE, PRINTED))}%"
    yield hdarepro.table(RESULTS / DCA[0])


def dca_passages():
    for title, name in DCA_BLOCKS.items():
        means = [ours(name + suffix, "dca") for suffix in ("_first", "", "_seed1")]
        before, after = comparison(f"{name}_first", "Softmax"), comparison(name, "Softmax")
        gains = signed(after.published_effect), effect(before), effect(after)
        yield row(title, published(name, "dca"), *means, *gains)
    own = agreeing(DCA, "dca").split()[0]
    yield f"from {agreeing(DCA_AS_WRITTEN, 'dca')} to {own} ⚠"
    yield f"put {baselines_above()} baseline cells"
    yield f"{agreeing(DCA_AS_WRITTEN)} cells agree as written, {agreeing(DCA)} with them ⚠"
    yield f"{agreeing(DCA_SECOND_SEED)} on the second seed ⚠"
    leads = [
        span(ours(n, "cdls") - ours(n, "dca") for n in run[::2]) for run in (DCA_AS_WRITTEN, DCA)
    ]
    yield f"CDLS is ahead by {leads[0]} as written, and by {leads[1]} ⚠"
    gaps = (ours(name, "softmax") - published(name, "softmax") for name in DCA_AS_WRITTEN[1::2])
    yield f"Softmax is {span(gaps)} below ours"
    later = (published(name, "dca", "yan2018-sgw") for name in DCA[2:])
    yield f"gives DCA {' and '.join(map(one, later))}"
    assert "supported" not in claim_verdicts([*DCA, *DCA_AS_WRITTEN])
    assert claim_verdicts(["dca_rho", "dca_rounds"]) == ["supported"] * 2

    variants = "DeCAF6 → SURF, small targets", "DeCAF6 → SURF, large targets", "SURF → DeCAF6"
    for title in ("DCA, as written", "DCA ⚠", "CDLS, as written", "CDLS ⚠", "SHFA, as written"):
        name = "audit_source_value" if "⚠" in title else "audit_source_value_first"
        against = f"{re.match('[A-Z]+', title)[0]} noise"
        yield row(title, *(effect(comparison(name, against, variant)) for variant in variants))


def jcsl_passages():
    as_written = [OFFICE, DIGITS, *JCSL_AS_WRITTEN]
    assert set(claim_verdicts([*as_written, *JCSL])) == {"not supported"}
    own = agreeing(as_written, PRINTED).replace("of", "of JCSL's own")
    yield f"{agreeing(as_written)} cells agree as written, and {own}"
    before = agreeing(JCSL_AS_WRITTEN)
    yield f"from {before} to {agreeing(JCSL).split()[0]} ⚠"
    assert agreeing(JCSL, PRINTED).startswith("0 ")

    runs = {"Office+Caltech": OFFICE, "Digits, one run": DIGITS}
    for title, name in zip(("WiFi, whole target", "WiFi, 400-row targets"), WIFI, strict=True):
        runs |= {title: f"{name}_first", f"{title} ⚠": name}
    for title, name in runs.items():
        means = trials(name).groupby("method").accuracy.mean()
        best = f"{means.idxmax().upper()}, {one(means.max())}"
        yield row(title, published(name, PRINTED), means[PRINTED], means.jcsl, best)

    office = cells(OFFICE)
    gaps = office.query("method != @PRINTED").groupby("method").difference.mean().abs()
    yield f"All seven baselines average within {one(gaps.max())}"
    found = comparison(OFFICE, "NA")
    yield f"is {one(-found.effect)} behind no adaptation"
    lead = ours(OFFICE, "jcsl") - ours(OFFICE, "na")
    yield f"averaged it is {one(lead)} ahead, against a published {one(found.published_effect)}"
    missed = office.query("verdict != 'agrees' and method in ['na', 'pca_t', 'sa', 'gfk', 'tca']")
    yield f"{(missed.cause_kind == 'erratum').sum()} of their {len(missed)} missed cells agree"
    assert agreeing(OFFICE, PRINTED) == "0 of 12"
    causes = office.query("method == @PRINTED").cause_kind.value_counts()
    yield f"Averaging reaches {causes.departure}, and {causes.test_labels} more"
    selected = (ours(f"jcsl_test_labels{suffix}", "jcsl") for suffix in ("", "_short_runs"))
    yield f"gives {', or '.join(map(one, selected))}"
    yield f"PCA_T has {one(ours('jcsl_test_labels', 'pca_t'))}"
    yield f"it is {one(-comparison('jcsl_released', 'JCSL averaged').effect)} below the averaged"

    gaps = (ours(DIGITS, name) - published(DIGITS, name) for name in ("sa", "gfk", "tca", "sstca"))
    yield f"are {span(gaps, round)} above"
    printed, averaged = (one(ours("jcsl_mnist_usps_seeds", name)) for name in (PRINTED, "jcsl"))
    yield f"ten seeds give {printed} as printed and {averaged} averaged"
    departed = (
        ours("jcsl_wifi_whole_batch", "jcsl", v) for v in ("whole target", "400-row targets")
    )
    yield f"gives {' and '.join(map(one, departed))} ⚠"
    for (source, target), task in cells("jcsl_divergence").groupby(["source", "target"]):
        values = task.set_index("method").loc[
            ["na", PRINTED], ["published", "as_written", "recovered"]
        ]
        yield row(f"{source} → {target}", *values.to_numpy().ravel())


def choices_passages():
    variants = {
        "As in the tables": ["as in the tables"] * 2,
        "Ties broken on both domains": ["ties on both", "as written"],
        "Rows: `l1`, `zscore`": ["l1+zscore"] * 2,
        "Pairs by class": ["pairs by class"] * 2,
        "PCA to 24, so that no correlations tie": ["PCA to 24"] * 2,
        "C selected on the test labels": ["oracle C"] * 2,
    }
    names = "dca_sensitivity_decaf_to_surf", "dca_sensitivity_surf_to_decaf"
    for title, labels in variants.items():
        runs = zip(names, labels, strict=True)
        yield row(title, *(ours(n, method, v) for n, v in runs for method in ("softmax", "dca")))
    solvers = "sgd", "averaged (default)", "exact", "averaged, whole source"
    last, averaged, exact, whole = (one(ours("jcsl_sensitivity", "jcsl", name)) for name in solvers)
    yield f"JCSL has {last} as printed, {averaged} averaged, and {exact} when solved exactly"
    yield f"With the whole source it has {whole}"


def later_passages():
    papers = dict.fromkeys(["nn", "jda", "jgsa", "coral", "easytl", "meda"], "wang2018-meda")
    papers |= {"jda": "long2013-jda", "easytl": "wang2019-easytl"}
    yield row("Ours", *(ours("field_surf", method) for method in papers))
    yield row("Published", *(published("field_surf", *each) for each in papers.items()))
    yield f"1-NN alone has {one(ours('field_surf', 'nn_l2'))}"
    bda = cells("field_bda", "wang2017-bda").query("method == 'bda' and block == 'surf'")
    yield f"BDA's published {one(bda.published.mean())}"
    yield f"With μ fixed it has {one(bda.ours.mean())}"
    (svm,) = cells("field_office31", "li2014-shfa").query("table == '4'").itertuples()
    yield f"has {one(svm.ours)}, against {one(svm.published)}"
    cdspp = cells("field_cdspp", "wang2022-cdspp")
    yield f"{(cdspp.verdict == 'agrees').sum()} of {len(cdspp)} cells"
    (miss,) = cdspp.query("verdict != 'agrees' and outcome == 'open'").itertuples()
    yield f"The miss is {miss.method.upper()} on {miss.source} → {miss.target}"


def leaderboard(name, benchmarks, methods):
    """Each method's mean on each benchmark, and the rows that the page shows of them."""
    means = trials(name).groupby(["variant", "method"]).accuracy.mean().unstack().dropna(axis=1)
    rows = [row(title, *means.loc[label, methods]) for title, label in benchmarks.items()]
    return means, [*rows, row("Mean of all nine", *means[methods].mean())]


def unlabeled_passages():
    benchmarks = {
        "Photos, SURF": "Office+Caltech SURF",
        "Digits": "MNIST ↔ USPS",
        "Amazon reviews": "Amazon reviews",
        "Reuters news": "Reuters-21578",
    }
    methods = ["na", "vote", "meda", "spl", "tsl", "jcsl"]
    yield from leaderboard("leaderboard_unlabeled", benchmarks, methods)[1]


def heterogeneous_passages():
    benchmarks = {
        "dslr ↔ webcam, SURF → DeCAF6": "dslr ↔ webcam, SURF → DeCAF6",
        "Office-31": "Office-31",
        "Digits, pixels → Fourier": "mfeat, pixels → Fourier",
        "Wikipedia, image → text": "Wikipedia, image → text",
    }
    methods = ["svm", "poisson", "cdspp", "cdls", "ddacl", "dca"]
    by_benchmark, rows = leaderboard("leaderboard_heterogeneous", benchmarks, methods)
    yield from rows
    means = by_benchmark.mean()
    yield row("The same, on a noise source", "", "", *(means[f"{n}_noise"] for n in methods[2:]))
    assert means.idxmax() == "poisson"
    assert means.drop("poisson").max() < means.svm + 1
    controls = [name for name in means.index if name.endswith("_noise")]
    assert max(means[name.removesuffix("_noise")] - means[name] for name in controls) < 1
    yield f"up to {one((by_benchmark.cdspp - by_benchmark.svm).max())} ahead"


PAGES = {
    "README.md": [readme_passages],
    "docs/findings.md": [
        dca_passages,
        jcsl_passages,
        choices_passages,
        later_passages,
        unlabeled_passages,
        heterogeneous_passages,
    ],
}


def on_one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", PAGES)
def test_every_number_is_that_of_the_stored_results(page):
    text = on_one_line((ROOT / page).read_text("utf-8"))
    passages = [on_one_line(passage) for make in PAGES[page] for passage in make()]
    assert [passage for passage in passages if passage not in text] == []
    for passage in (*passages, *NOT_RESULTS):
        text = text.replace(passage, "")
    assert re.findall(r".{0,30}(?:\d\.\d|\d of \d).{0,30}", text) == []


def test_dca_with_the_recovered_settings_scores_the_same_on_noise():
    by_method = trials("audit_source_value").groupby("method").accuracy
    assert by_method.get_group("dca").tolist() == by_method.get_group("dca_noise").tolist()
