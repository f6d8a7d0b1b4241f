"""The papers and blocks that a result belongs to."""

from pathlib import PurePath
from typing import NamedTuple

from hdarepro.errors import InputError
from hdarepro.papers.folder import Block, Paper
from hdarepro.papers.library import all_blocks, find_block, host_of, papers
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result


class RunNames(NamedTuple):
    """The names of the results that reproduce a block."""

    main: str | None  # that of its reference config
    as_written: str | None
    recovered: str | None
    rerun: str | None


def run_names(block: Block) -> RunNames:
    """A block with a `first_reading` has two runs, and its main one has the recovered settings."""
    keys = host_of(block).keys
    main = keys.config and PurePath(keys.config).stem
    if keys.first_reading is None:
        return RunNames(main, main, None, keys.rerun)
    return RunNames(main, PurePath(keys.first_reading).stem, main, keys.rerun)


def block_of(variant: StoredVariant) -> Block | None:
    """The block that a variant reproduces. None if it names none, or its paper is not installed."""
    if variant.spec.reproduces is None:
        return None
    papers()  # A damaged paper's folder does raise.
    try:
        return find_block(variant.spec.reproduces)
    except InputError:
        return None


def papers_of(result: Result) -> list[Paper]:
    """The papers whose blocks the result reproduces."""
    blocks = filter(None, map(block_of, result.manifest.variants))
    return list(dict.fromkeys(block.paper for block in blocks))


def paper_order(result: Result) -> tuple[int, bool, str]:
    """A sort key: by paper and block, each block's supporting runs after it, and then the rest."""
    blocks = all_blocks()
    own = filter(None, map(block_of, result.manifest.variants))
    place = min(map(blocks.index, own), default=len(blocks))
    return place, result.manifest.config.supporting, result.name


def is_recovered(result: Result, variant: StoredVariant) -> bool:
    """Whether it ran with recovered settings ⚠. Format 1 names no reference, and is as written."""
    block = block_of(variant)
    if block and host_of(block).keys.first_reading:
        return result.manifest.references.get(variant.label) == host_of(block).keys.config
    return variant.spec.reading is not None


def settings_name(recovered: bool, changed: bool) -> str:
    """What kind of run gave a value, in words."""
    if changed:
        return "changed from recovered ⚠" if recovered else "changed"
    return "recovered ⚠" if recovered else "as written"


def changed_keys(result: Result, variant: StoredVariant, methods: list[str]) -> list[str]:
    """The keys in which these methods did not run as the reference config has them."""
    return [
        change.key
        for change in result.manifest.changes
        if change.variant == variant.label and change.method in (None, *methods)
    ]
