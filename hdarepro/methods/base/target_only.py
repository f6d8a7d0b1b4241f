"""What the baselines that never see the source share."""

from hdarepro.methods.base import Method, Setting


class TargetOnly(Method):
    """A method that learns from the target alone: what adaptation has to beat."""

    setting = Setting.TARGET_ONLY
    requires = frozenset({"labeled_target"})
    ignores = frozenset({"source", "source_labels"})
