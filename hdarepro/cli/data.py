"""The commands for the benchmark files."""

from typing import Annotated

import typer

from hdarepro.cli.shared import say

app = typer.Typer(
    no_args_is_help=True,
    help="List, fetch, verify and cite the benchmark data.\n\nExample: hdarepro data list",
)

Names = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME]...", help="Data sets. Default: all.")
]


@app.command("list")
def list_datasets(names: Names = None) -> None:
    """Show each data set's domains, feature types, files and credit.

    Example: hdarepro data list office-caltech10
    """
    from hdarepro.api import data
    from hdarepro.datasets.download import data_directory

    datasets = data.list_datasets(names)
    print(f"Data directory: {data_directory().absolute()}")
    for name, dataset in datasets.items():
        print(f"\n{name}: {dataset.about}" if dataset.about else f"\n{name}")
        for features, domains in dataset.features.items():
            print(f"  features {features}: {', '.join(domains)}")
        if n_files := len(dataset.files):
            missing = data.missing_files(dataset)
            some = f"; missing: {', '.join(missing)}" if 0 < len(missing) < n_files else ""
            print(f"  files: {n_files - len(missing)} of {n_files} here{some}")
        if dataset.page:
            print(f"  get the files yourself: {dataset.page}")
        print(f"  credit: {dataset.credit}")


@app.command()
def fetch(names: Names = None) -> None:
    """Download the missing files. `run` does this for the ones that it needs.

    Example: hdarepro data fetch office-caltech10
    """
    _show_checks(names, download=True)


@app.command()
def verify(names: Names = None) -> None:
    """Check the files that are here against their checksums.

    Example: hdarepro data verify
    """
    _show_checks(names, download=False)


@app.command()
def cite(names: Names = None) -> None:
    """Print BibTeX entries for the makers of the data.

    Example: hdarepro data cite office-caltech10 > data.bib
    """
    from hdarepro.api.data import cite_datasets

    print(cite_datasets(names))


def _show_checks(names: list[str] | None, download: bool) -> None:
    from hdarepro.api.data import check_files

    any_failed = False
    for status, text in check_files(names, download):
        if status == "failed":
            any_failed = True
            say(f"error: {text}")
        else:
            print(f"{status:<8} {text}")
    raise typer.Exit(int(any_failed))
