"""What lets a figure go into a paper unedited."""

from itertools import pairwise

import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.methods import METHODS
from hdarepro.reports.figures.brief import method_looks, series_looks
from tests.made_up import made_up


def swept(*names, values=(1, 5), **keys):
    scores = {name: [[at, at + 2]] for at, name in enumerate(names)}
    by_variant = {f"labeled_per_class={value}": scores for value in values}
    return made_up(by_variant, sweep={"target.labeled_per_class": list(values)}, **keys)


def legend(figure):
    """The legend's names, in the order in which they are read."""
    texts = figure.legends[0].texts
    places = [(-round(box.y0 / 10), box.x0) for box in (t.get_window_extent() for t in texts)]
    return [text.get_text() for _, text in sorted(zip(places, texts, strict=True))]


def test_without_a_title_the_caption_is_printed_and_the_plot_keeps_its_mark(lab):
    result = swept("a", reading="5% is scaled.")
    drawing = hdarepro.figure(result, "sweep", title="")
    assert drawing.figure.texts == []
    assert drawing.figure.axes[0].get_title() == "s → t1 ⚠"
    assert drawing.caption.endswith("5% is scaled.")
    assert drawing.latex_caption.endswith(r"5\% is scaled.}")

    stored = lab.run(methods=["svm"], figures=[{"name": "t", "kind": "time", "title": ""}])
    printed = lab.ok("figure", "time", "results", "--title", "", "--out", "t.pdf").out
    assert printed.startswith(r"\caption{Seconds of processor time")
    assert printed == (stored.folder / "figure_t.tex").read_text("utf-8")


def test_the_diagram_of_ranks_keeps_its_mark_under_another_label():
    result = made_up({"a": [[1], [1]], "b": [[2], [2]]}, reading="Scaled.")
    (ax,) = hdarepro.figure(result, "ranks", title="", xlabel="Rank").figure.axes
    assert "⚠" in [text.get_text().strip() for text in ax.texts]


def test_a_method_looks_the_same_in_every_figure():
    def looks(result, **options):
        figure = hdarepro.figure(result, "sweep", **options).figure
        lines = [(line.get_color(), line.get_marker()) for line in figure.axes[0].lines]
        return dict(zip(legend(figure), lines, strict=True))

    everything = looks(swept("svm", "mine", "other", "dca"))
    assert len(set(everything.values())) == 4
    some = looks(swept("dca", "cdls", "other"), methods="other,dca")
    assert some == {name: everything[name] for name in ("other", "dca")}


def test_no_two_columns_look_alike():
    methods = {name: {} for name in [*METHODS, *(f"mine{n}" for n in range(12))]}
    methods["noise"] = {"use": "dca", "control": "noise_source"}
    looks = method_looks([made_up(dict.fromkeys(methods, ((1,),)), methods=methods)])
    assert len({tuple(look.items()) for look in looks.values()}) == len(methods)
    assert looks["noise"] == looks["dca"] | {"linestyle": "--", "fillstyle": "none"}
    ten = [look for look, _ in zip(series_looks(), range(10), strict=False)]
    assert len({look["color"] for look in ten}) == len({look["marker"] for look in ten}) == 10


def test_methods_are_drawn_and_named_in_the_order_asked_for():
    names = [f"a_long_name_{letter}" for letter in "abcde"]
    order = [names[at] for at in (2, 0, 4, 1, 3)]
    figure = hdarepro.figure(swept(*names), "sweep", methods=order, width="column").figure
    assert legend(figure) == order
    assert [line.get_ydata()[0] for line in figure.axes[0].lines] == [3, 1, 5, 2, 4]


def test_three_spreads_are_bars_that_stand_apart():
    (ax,) = hdarepro.figure(swept("a", "b", "c"), "sweep").figure.axes
    low, high = ax.collections[1].get_segments()[0]
    assert (*low, *high) == pytest.approx((1, 2 - 2**0.5, 1, 2 + 2**0.5))
    places = [bars.get_transform().transform((1, 0))[0] for bars in ax.collections]
    assert all(right - left > 2 for left, right in pairwise(places))


@pytest.mark.parametrize(("width", "inches"), [("column", 3.3), ("page", 6.9), ("127mm", 5)])
def test_everything_lies_apart_within_the_width_asked_for(width, inches):
    result = swept("a", "b", "c", values=(1, 2, 3, 4, 90), title="A long title " * 9)
    figure = hdarepro.figure(result, "sweep", width=width, xlabel="Long words " * 9).figure
    assert figure.get_figwidth() == pytest.approx(inches)
    (ax,) = figure.axes
    note = next(text for text in figure.texts if text.get_text().startswith("Mean"))
    boxes = [note.get_window_extent(), figure.legends[0].get_window_extent(), ax.get_tightbbox()]
    assert all(below.y1 <= above.y0 for below, above in pairwise(boxes))
    assert all(box.x0 >= 0 and box.x1 <= figure.bbox.width for box in boxes)
    ticks = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert all(left.x1 < right.x0 for left, right in pairwise(ticks))


def test_an_axis_label_may_hold_maths():
    figure = hdarepro.figure(swept("a"), "sweep", xlabel=r"$n_\ell$ at $5", ylabel="Mine").figure
    label = figure.axes[0].xaxis.label
    assert (label.get_text(), label.get_parse_math()) == (r"$n_\ell$ at \$5", True)
    assert figure.axes[0].get_ylabel() == "Mine"


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("sweep", {"width": 2}, "give column, page"),
        ("sweep", {"width": "wide"}, "give column, page"),
        ("sweep", {"xlabel": r"$\nosuch$"}, "cannot set"),
        ("time", {"ylabel": "Method"}, "no y axis"),
        ("confusion", {"class_names": "cat,dog"}, "1=cat,2=dog"),
    ],
)
def test_refusals(kind, options, message):
    with pytest.raises(InputError, match=message):
        hdarepro.figure(swept("a"), kind, **options)


def test_a_file_of_the_users_is_never_replaced(lab):
    lab.write("time.png", "mine")
    hdarepro.figure(swept("a"), "time", out="time.png")
    assert [path.read_text() for path in lab.folder.glob("time.*.png")] == ["mine"]


def test_a_look_that_gave_way_to_another_column_stays_when_that_is_not_drawn():
    first_with, pair = {}, None
    for name in (f"mine{number}" for number in range(20)):
        look = method_looks([made_up({name: [[1]]})])[name]
        if (earlier := first_with.setdefault(str(look), name)) != name:
            pair = earlier, name
    result = swept(*pair)
    line = hdarepro.figure(result, "sweep", methods=pair[1]).figure.axes[0].lines[0]
    assert {"color": line.get_color(), "marker": line.get_marker()} == method_looks([result])[
        pair[1]
    ]
