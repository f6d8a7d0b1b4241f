"""What the name of a column or a variable says about its role."""

import re

# Not `y` or `target`: these are as likely to be a feature, or a label in a headerless file.
LABEL_NAMES = ("label", "labels", "class")
# Joined tables repeat their rows' numbers, so only the other ids tell which rows belong together.
ROW_NAME = re.compile(
    r"(?i:|idx|index|row|row[ _.]?(id|names?|number)|nr\.?|no\.|#|unnamed: \d+(\.\d+)?|level_0)"
)
ID_NAME = re.compile(
    rf"{ROW_NAME.pattern}|(?i:id|(.*[ _.-])id|id[ _.-].*|(sample|user|record)id"
    r"|(subject|patient|participant)([ _.]?(id|no|nr|number))?)|.*[a-z]I[Dd]"
)
# Tables that differ in no more columns are meant to have the same features. Beyond that, as with
# f1 to f40 beside f1 to f64, they have different features that were numbered alike.
FEW_COLUMNS = 3

_LABEL_VARIABLE = re.compile(
    r"""(.*[_.])?y([_.].*|\d*|[stlu]|t[aer]|src|tar|tgt|source|target|train|test)
    | .*(label|gnd|class).*""",
    re.IGNORECASE | re.VERBOSE,
)


def names_labels(variable: str) -> bool:
    """Whether a variable's name says that it holds labels, as Yt, y_test and gnd2 do."""
    return bool(_LABEL_VARIABLE.fullmatch(variable))
