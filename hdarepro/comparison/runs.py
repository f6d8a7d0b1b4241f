"""Which published block a result belongs to, and the block's other stored runs."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import PurePath
from typing import NamedTuple

from hdarepro.config.shipped import SUBFOLDERS
from hdarepro.errors import InputError
from hdarepro.papers.library import Block, Paper, all_blocks, block_of, host_of
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result, find_result, holds_result, load_result

log = logging.getLogger(__name__)


class RunNames(NamedTuple):
    """The names of the results that reproduce a block."""

    as_written: str | None
    recovered: str | None
    rerun: str | None  # of the recovered settings, if there are any, on other seeds


@cache
def run_names(block: Block) -> RunNames:
    """A block with a `first_reading` has two runs, and its `config` has the recovered settings."""
    keys = host_of(block).keys
    main = keys.config and PurePath(keys.config).stem
    if keys.first_reading is None:
        return RunNames(main, None, keys.rerun)
    return RunNames(PurePath(keys.first_reading).stem, main, keys.rerun)


def blocks_of(result: Result) -> list[Block]:
    """The blocks that the result's variants say they reproduce."""
    named = (block_of(variant.spec.reproduces) for variant in result.manifest.variants)
    return list(dict.fromkeys(filter(None, named)))


def papers_of(result: Result) -> list[Paper]:
    return list(dict.fromkeys(block.paper for block in blocks_of(result)))


def paper_order(result: Result) -> tuple[int, bool, str]:
    """A sort key: by paper and block, each block's supporting runs after it, and then the rest."""
    place = min(map(all_blocks().index, blocks_of(result)), default=len(all_blocks()))
    return place, result.manifest.config.supporting, result.name


def is_recovered(result: Result, variant: StoredVariant) -> bool:
    """Whether it ran with recovered settings ⚠. One that names no reference is as written."""
    block = block_of(variant.spec.reproduces)
    if block and host_of(block).keys.first_reading:
        return result.manifest.references.get(variant.label) == host_of(block).keys.config
    return variant.spec.reading is not None


def settings_name(recovered: bool, changed: bool) -> str:
    """What kind of run gave a value, in words."""
    if changed:
        return "changed from recovered ⚠" if recovered else "changed"
    return "recovered ⚠" if recovered else "as written"


def config_name(result: Result) -> str | None:
    """The name of the config that it is a run of, unless a flag changed its settings."""
    is_true = all(flag.startswith(("--methods", "--tasks")) for flag in result.manifest.overrides)
    return result.manifest.config.name if is_true else None


def find_run(name: str | None, results: Sequence[Result]) -> Result | None:
    """The run of the config of this name: one of these results, or else one beside them on disk."""
    if name is None:
        return None
    if given := [result for result in results if config_name(result) == name]:
        return given[0]
    for parent in dict.fromkeys(result.folder.parent for result in results if result.folder):
        folder = find_result((parent.parent if parent.name in SUBFOLDERS else parent) / name)
        try:
            if holds_result(folder) and config_name(result := load_result(folder)) == name:
                return result
        except (InputError, OSError) as error:
            log.warning("warning: %s shows no cause: %s", name, error)
    return None
