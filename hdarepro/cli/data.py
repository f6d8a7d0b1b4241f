"""The commands for the benchmark files."""

from typing import Annotated

import typer

from hdarepro.errors import InputError, check_known

app = typer.Typer(no_args_is_help=True, help="List, fetch and verify the benchmark files.")

Names = Annotated[list[str] | None, typer.Argument(help="Data sets. Default: all.")]


@app.command("list")
def list_datasets() -> None:
    """Show each data set's domains, feature types, files and credit."""
    from hdarepro.datasets.catalogue import CATALOGUE
    from hdarepro.datasets.download import data_directory

    print(f"Data directory: {data_directory().absolute()}")
    for name, dataset in CATALOGUE.items():
        print(f"\n{name}")
        for features, domains in dataset.features.items():
            print(f"  features {features}: {', '.join(domains)}")
        if files := _files([name]):
            missing = [file for file in files if not (data_directory() / file).exists()]
            some = f"; missing: {', '.join(missing)}" if 0 < len(missing) < len(files) else ""
            print(f"  files: {len(files) - len(missing)} of {len(files)} here{some}")
        print(f"  credit: {dataset.credit}")


@app.command()
def fetch(names: Names = None) -> None:
    """Download the missing files. `run` does this for the ones that it needs."""
    _check(_files(names))


@app.command()
def verify(names: Names = None) -> None:
    """Check the files that are here against their checksums."""
    from hdarepro.datasets.download import data_directory

    here = []
    for file in _files(names):
        if (data_directory() / file).exists():
            here.append(file)
        else:
            print(f"missing  {file}")
    _check(here)


def _check(files: list[str]) -> None:
    from hdarepro.datasets import download

    faults = 0
    for file in files:
        try:
            download.fetch(file)
            print(f"ok       {file}")
        except InputError as error:
            faults += 1
            typer.echo(f"error: {error}", err=True)
    raise typer.Exit(2 if faults else 0)


def _files(names: list[str] | None) -> list[str]:
    from hdarepro.datasets.catalogue import CATALOGUE
    from hdarepro.datasets.download import remote_files

    folders = [
        CATALOGUE[check_known("data set", name, CATALOGUE)].folder for name in names or CATALOGUE
    ]
    return [file for file in remote_files() if file.partition("/")[0] in folders]
