"""Finding a config by its path or by its shipped name."""

from pathlib import Path

from hdarepro.errors import InputError, suggest


def shipped_configs() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def find_config(name: str | Path, folder: Path = Path()) -> Path:
    """A path from `folder`, or else a shipped config: quickstart, or configs/quickstart.yaml."""
    path, shipped = Path(name).expanduser(), shipped_configs()
    if (folder / path).is_file():
        return folder / path
    if path.stem in shipped and path.parent in (Path(), Path("configs")):
        return shipped[path.stem]
    raise InputError(f"{name} is not a file or a shipped config; {suggest(path.stem, shipped)}")
