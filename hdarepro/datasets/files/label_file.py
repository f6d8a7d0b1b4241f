"""Labels that lie in a table of their own."""

from collections.abc import Callable

from hdarepro.datasets.files.entries import NUMBER, Entries
from hdarepro.datasets.files.names import ID_NAME, fold, match_names
from hdarepro.datasets.files.sheet import Sheet
from hdarepro.datasets.files.spec import ColumnKey
from hdarepro.errors import InputError

__all__ = ["labels_in_table"]


def labels_in_table(
    read: Callable[[bool], Sheet], key: ColumnKey | None, samples: Sheet | None
) -> Entries:
    """`read` gives the table with a header or without. `samples` is the features' own table."""
    table = read(True)
    names = table.names or ()
    column = table.label_column(key)
    if column is None:
        others = [at for at, name in enumerate(names) if name and not ID_NAME.fullmatch(name)]
        if len(others) != 1:
            raise table.unknown_label_column()
        column = others[0]
    if table.header_line and not isinstance(key, str) and _starts_with_a_label(table, column):
        return read(False).entries(column)
    if samples is not None:
        _check_same_order(samples, table)
    return table.entries(column)


def _starts_with_a_label(table: Sheet, column: int) -> bool:
    """A wrong guess cannot pass, since the labels are then one more or fewer than the samples."""
    names = table.names or ()
    if "" in names:  # pandas' index, beside which an unnamed column is headed 0
        return False
    recurs = fold(names[column]) in map(fold, table.columns[column].tolist())
    return recurs or bool(NUMBER.fullmatch(names[column]))


def _check_same_order(samples: Sheet, table: Sheet) -> None:
    names = samples.names or ()
    for ours, theirs in match_names(names, table.names or ()).items():
        is_id = not names[ours] or ID_NAME.fullmatch(names[ours])
        if is_id and samples.entries(ours).words() != table.entries(theirs).words():
            raise InputError(
                f"{samples.origin} and {table.origin} differ in {samples.title(ours)}; put the "
                "labels in the order of the samples"
            )
