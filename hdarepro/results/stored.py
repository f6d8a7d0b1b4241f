"""A result in memory, and in its folder: manifest.json and some CSV files."""

import json
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.util import decode_source
from pathlib import Path

import pandas as pd

from hdarepro.config.shipped import SUBFOLDERS
from hdarepro.documents import validated
from hdarepro.errors import InputError, located
from hdarepro.results.manifest import FORMAT, Manifest, StoredVariant
from hdarepro.results.migrations import migrated, table_files, with_later_tables
from hdarepro.results.tables import COLUMNS, JOB, as_text, frame, from_text
from hdarepro.storage import checksum, path_from, staged_files, write_files

PARTIAL = ".partial"  # ends the name of a quick try that stands beside a fuller result
_DAMAGED = "is damaged or was edited; restore it, or run the experiment again"


@dataclass(frozen=True)
class Result:
    """One experiment's stored result. Each table is the CSV file of its name.

    Attributes
    ----------
    folder : Path or None
        Where it is stored, if it is.
    manifest : Manifest
        The config, its variants, the parameters, the data's checksums and any quoted scores.
    trials : DataFrame
        A row for each job, with its scores in percent, its status and what tuning chose.
    diagnostics : DataFrame
        What methods reported on the way, such as the accuracy after each round.
    splits : DataFrame
        A row for each trial: its test rows in each class, and the first trial with the same rows.
    hits : DataFrame
        Which test rows each job got right, for tasks whose trials all have the same rows.
    confusions : DataFrame
        Each method's confusion matrix on each task, summed over the trials.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="softmax", trials=1, jobs=1)
    >>> result.name, len(result.trials), result.manifest.config.dataset
    ('quickstart', 2, 'digits')
    """

    folder: Path | None  # None: it was not written
    manifest: Manifest
    trials: pd.DataFrame
    diagnostics: pd.DataFrame
    splits: pd.DataFrame = field(default_factory=partial(frame, "splits.csv"))
    hits: pd.DataFrame = field(default_factory=partial(frame, "hits.csv"))
    confusions: pd.DataFrame = field(default_factory=partial(frame, "confusions.csv"))

    @property
    def name(self) -> str:
        """The name of its folder, or else of its config."""
        return self.folder.name if self.folder and self.folder.name else self.manifest.config.name

    def jobs(self, variant: StoredVariant) -> pd.DataFrame:
        """The rows of `trials` that belong to one variant."""
        return self.trials[self.trials.variant == variant.label]

    @property
    def config_path(self) -> Path | None:
        """The user's config that made it, if that is still where it was."""
        path = self.manifest.config_file and self._beside(self.manifest.config_file)
        return path if path and path.is_file() else None

    def command(self, name: str) -> str:
        """What to type to give its config to `run` or `splits` again, with the same settings."""
        flags = [flag.split(" ", 1) for flag in self.manifest.overrides]
        typed = [word for flag in flags if name == "run" or flag[0] == "--set" for word in flag]
        out = path_from(Path(), self.folder.parent) if self.folder else "results"
        typed += ["--out", out] if name == "run" and out != "results" else []
        config = path_from(Path(), self.config_path) if self.config_path else None
        return shlex.join(["hdarepro", name, config or self.manifest.config.name, *typed])

    def edited_files(self, use: str) -> list[str]:
        """The user's files of a method that have changed since its scores were computed."""
        code, edited = self.manifest.code.get(use), []
        for file, found in code.files.items() if code else ():
            with suppress(OSError, SyntaxError, UnicodeError):  # a copied result lacks them
                if checksum(decode_source(self._beside(file).read_bytes())) != found:
                    edited.append(Path(file).name)
        return edited

    def _beside(self, file: str) -> Path:
        return (self.folder or Path()) / file

    def final_values(self, metric: str) -> pd.DataFrame:
        """The rows of `diagnostics` that hold each job's last value of a metric."""
        rows = self.diagnostics[self.diagnostics.metric == metric]
        return rows.sort_values("step", kind="stable").groupby(list(JOB)).tail(1).sort_index()


def save_result(
    result: Result, predictions: bytes | None = None, replacing: Result | None = None
) -> None:
    """Write a result into its folder in today's format, with predictions.npz if that is given.

    `replacing` is the result that is there now, whose files need no keeping. The manifest is put
    in place first, and after a kill it still finds its tables by their checksums.
    """
    if result.folder is None:
        raise InputError("this result has no folder to be saved in")
    texts = {name: as_text(getattr(result, Path(name).stem)) for name in COLUMNS}
    checksums = {name: checksum(text) for name, text in texts.items()}
    manifest = result.manifest.model_copy(update={"format": FORMAT, "checksums": checksums})
    described = manifest.model_dump(mode="json", exclude_none=True)
    files: dict[str, bytes | str] = {
        "manifest.json": json.dumps(described, indent=1, ensure_ascii=False) + "\n",
        **texts,
    }
    if predictions is not None:
        files["predictions.npz"] = predictions
    paths = {result.folder / name: content for name, content in files.items()}
    ours = [*replacing.manifest.checksums, "manifest.json", "predictions.npz"] if replacing else []
    write_files(paths, ours=ours)


def load_results(
    path: Path | str, on_damaged: Callable[[InputError], object] | None = None
) -> list[Result]:
    """Load the result in a folder, or those in its subfolders, in any released format.

    That includes those in its folders `checks` and `field`.

    Parameters
    ----------
    path : str or Path
        A result's folder, or a folder of them.
    on_damaged : callable, default=None
        Takes the error of each subfolder that cannot be read. By default that error is raised.

    Returns
    -------
    list of Result
        In the order of the folders' names.

    Examples
    --------
    >>> import hdarepro
    >>> _ = hdarepro.run("quickstart", out="results", methods="softmax", trials=1, jobs=1)
    >>> [result.name for result in load_results("results")]
    ['quickstart']
    """
    path = find_result(Path(path).expanduser())
    if not path.is_dir():
        raise InputError(f"{path} is not a folder of results; `hdarepro run` writes one")
    if holds_result(path):
        return [load_result(path)]
    results, errors = [], []
    for folder in sorted(each for shelf in _shelves(path) for each in shelf.iterdir()):
        try:
            if not folder.name.startswith(".") and holds_result(folder):
                results.append(load_result(folder))
        except InputError as error:
            errors.append(error)
        except OSError as error:
            errors.append(InputError(f"{folder} cannot be read: {error.strerror}"))
    for problem in errors:
        if on_damaged is None or not results:
            raise problem
        on_damaged(problem)
    if not results:
        raise InputError(f"{path} holds no results; `hdarepro run` writes them")
    return results


def find_result(path: Path) -> Path:
    """Return the place of a result's folder: results/NAME may lie in results/checks or /field."""
    places = (shelf / path.name for shelf in _shelves(path.parent))
    return next((place for place in places if path.name and holds_result(place)), path)


def _shelves(folder: Path) -> list[Path]:
    """Return a folder of results, and those of its `SUBFOLDERS` that are no result themselves."""
    below = (folder / name for name in SUBFOLDERS)
    return [folder, *(each for each in below if each.is_dir() and not holds_result(each))]


def holds_result(folder: Path) -> bool:
    """Whether a folder holds a result, whole or not."""
    return any((folder / name).is_file() for name in ("manifest.json", "trials.csv"))


def load_result(folder: Path) -> Result:
    """Load one result, and refuse it if a table fails the manifest's checksum."""
    manifest, tables = _load_manifest(folder / "manifest.json"), {}
    for name in table_files(manifest):
        with located(f"{folder / name} {_DAMAGED}", ValueError):
            text = _checked_text(folder / name, manifest.checksums.get(name))
        tables[Path(name).stem] = from_text(name, text)
    if set(tables["trials"].variant) - {variant.label for variant in manifest.variants}:
        raise InputError(f"{folder / 'manifest.json'} {_DAMAGED}: it lacks a variant of trials.csv")
    return Result(folder, manifest, **with_later_tables(manifest, tables))


def _checked_text(path: Path, expected: str | None) -> str:
    for staged in staged_files(path.parent):
        if checksum(staged) == expected:
            return _read(staged)
    if checksum(text := _read(path)) != expected:
        raise InputError("it fails the manifest's checksum")
    return text


def _load_manifest(path: Path) -> Manifest:
    with located(f"{path} {_DAMAGED}", ValueError):
        document = json.loads(_read(path))
    version = document.get("format") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer hdarepro")
    with located(f"{path} {_DAMAGED}"):
        return validated(Manifest, migrated(document))


def _read(path: Path) -> str:
    """Read a file as text, which undoes the CRLF of a checkout on Windows."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(str(error.strerror)) from None
