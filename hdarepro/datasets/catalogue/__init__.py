"""The named data sets: one YAML file each, here or in the folders of HDAREPRO_CATALOGUE."""

from hdarepro.datasets.catalogue.dataset import (
    Dataset,
    Role,
    catalogue_domain,
    dataset_files,
    find_dataset,
)
from hdarepro.datasets.catalogue.splits import cdspp_splits, hoffman_splits, shfa_split
