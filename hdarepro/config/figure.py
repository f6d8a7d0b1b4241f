"""A figure that a config asks for."""

from hdarepro.config.fields import FileName, Id, Section, TaskText, Text


class FigureSpec(Section):
    name: FileName
    """The files are figure_<name>.png and .pdf."""
    kind: str
    """What is drawn, such as sweep, rounds, ranks, heatmap, confusion or tsne."""
    title: Text | None = None
    """The heading. Default: the experiment's."""
    metric: str | None = None
    """A score, or a diagnostic such as epsilon. Default: the experiment's."""
    tasks: list[TaskText] | None = None
    """Draw only these tasks."""
    methods: list[Id] | None = None
    """Draw only these columns."""
    published: str | None = None
    """A paper's plotted points to draw beside ours, as paper/figure."""
