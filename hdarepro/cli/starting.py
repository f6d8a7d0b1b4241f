"""The commands that help to write a config."""

import json
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from hdarepro.errors import InputError
from hdarepro.storage import write_files

STARTER = Path(__file__).with_name("starter")
SCHEMA = Path(__file__).parents[1] / "config" / "schema.json"

_NEEDS = {
    "equal_widths": "equal feature widths",
    "labeled_target": "labeled target rows",
    "unlabeled_target": "unlabeled target rows",
}


def init(folder: Annotated[Path, typer.Argument(help="The folder to fill.")]) -> None:
    """Write a commented config, two data files and an example method, ready to run."""
    import pandas as pd

    from hdarepro.datasets.catalogue import CATALOGUE

    files = {
        folder / name: (STARTER / name).read_bytes() for name in ("experiment.yaml", "my_method.py")
    }
    files[folder / "hdarepro.schema.json"] = SCHEMA.read_bytes()
    for name, features, half in (("source", "pixels", "first"), ("target", "profiles", "second")):
        domain = CATALOGUE["digits"].features[features][half]("source")
        table = pd.DataFrame(domain.X[:300].astype(int)).add_prefix(f"{features}_")
        files[folder / f"{name}.csv"] = (
            table.assign(digit=domain.y[:300]).to_csv(index=False).encode()
        )
    for path in files:
        if path.exists():
            raise InputError(f"{path} is already there; give a new folder")
    write_files(files)
    print(*files, sep="\n")
    typer.echo(f"next: hdarepro run {folder / 'experiment.yaml'}", err=True)


def methods() -> None:
    """List each method's setting, parameters, defaults and citation."""
    from hdarepro.methods import METHODS

    for name, cls in METHODS.items():
        model = cls()
        if "source" in model.ignores:
            setting = "target only"
        elif "equal_widths" in model.requires:
            setting = "homogeneous, unsupervised"
        else:
            setting = "heterogeneous, semi-supervised"
        needs = ", ".join(text for key, text in _NEEDS.items() if key in model.requires)
        defaults = (f"{key}={json.dumps(value)}" for key, value in model.get_params().items())
        print(f"{name} (hdarepro.methods.{cls.__name__})")
        for label, text in (
            ("setting", f"{setting}; needs {needs}"),
            ("params", ", ".join(defaults)),
            ("cite", model.citation),
        ):
            print(
                textwrap.fill(text, 100, initial_indent=f"  {label:9}", subsequent_indent=" " * 11)
            )
        print()


def schema() -> None:
    """Print the JSON Schema of a config, for editors."""
    from hdarepro.config.experiment import json_schema

    print(json.dumps(json_schema(), indent=1, ensure_ascii=False))
