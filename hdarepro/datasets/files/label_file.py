"""The former home of `labels_in_table`."""

from hdarepro.datasets.files.labels import labels_in_table

__all__ = ["labels_in_table"]
