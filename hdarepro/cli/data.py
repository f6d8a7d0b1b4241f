"""The commands for the benchmark files."""

from typing import TYPE_CHECKING, Annotated

import typer

from hdarepro.errors import InputError, check_known

if TYPE_CHECKING:
    from hdarepro.datasets.catalogue import Dataset
    from hdarepro.datasets.download import RemoteFile

app = typer.Typer(no_args_is_help=True, help="List, fetch, verify and cite the benchmark data.")

Names = Annotated[list[str] | None, typer.Argument(help="Data sets. Default: all.")]


@app.command("list")
def list_datasets(names: Names = None) -> None:
    """Show each data set's domains, feature types, files and credit."""
    from hdarepro.datasets.download import data_directory

    datasets = _datasets(names)
    print(f"Data directory: {data_directory().absolute()}")
    for name, dataset in datasets.items():
        print(f"\n{name}: {dataset.about}" if dataset.about else f"\n{name}")
        for features, domains in dataset.features.items():
            print(f"  features {features}: {', '.join(domains)}")
        if files := dataset.files:
            missing = [file for file in files if not (data_directory() / file).exists()]
            some = f"; missing: {', '.join(missing)}" if 0 < len(missing) < len(files) else ""
            print(f"  files: {len(files) - len(missing)} of {len(files)} here{some}")
        if dataset.page:
            print(f"  get the files yourself: {dataset.page}")
        print(f"  credit: {dataset.credit}")


@app.command()
def fetch(names: Names = None) -> None:
    """Download the missing files. `run` does this for the ones that it needs."""
    _check(_files(names))


@app.command()
def verify(names: Names = None) -> None:
    """Check the files that are here against their checksums."""
    from hdarepro.datasets.download import data_directory

    here = {}
    for file, remote in _files(names).items():
        if (data_directory() / file).exists():
            here[file] = remote
        else:
            print(f"missing  {file}")
    _check(here)


@app.command()
def cite(names: Names = None) -> None:
    """Print BibTeX entries for the makers of the data."""
    # Data sets may share an entry, which BibTeX takes only once.
    text = "".join(f"\n{dataset.bibtex}" for dataset in _datasets(names).values())
    entries = dict.fromkeys(entry.strip() for entry in text.split("\n@")[1:])
    print("\n\n".join(f"@{entry}" for entry in entries))


def _check(files: dict[str, "RemoteFile"]) -> None:
    from hdarepro.datasets import download

    faults = 0
    for file, remote in files.items():
        try:
            download.fetch(file, remote)
            print(f"ok       {file}")
        except InputError as error:
            faults += 1
            typer.echo(f"error: {error}", err=True)
    raise typer.Exit(2 if faults else 0)


def _files(names: list[str] | None) -> dict[str, "RemoteFile"]:
    datasets = _datasets(names).values()
    return {file: remote for dataset in datasets for file, remote in dataset.files.items()}


def _datasets(names: list[str] | None) -> dict[str, "Dataset"]:
    from hdarepro.datasets.catalogue import catalogue

    known = catalogue()
    return {name: known[check_known("data set", name, known)] for name in names or known}
