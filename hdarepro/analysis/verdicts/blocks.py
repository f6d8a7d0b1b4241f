"""The papers and blocks that a result belongs to."""

from hdarepro.errors import InputError
from hdarepro.papers.folder import Block, Paper
from hdarepro.papers.library import all_blocks, find_block, host_of, papers
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result


def block_of(variant: StoredVariant) -> Block | None:
    """None also for a paper that is not installed, which must not hide the result."""
    if variant.spec.reproduces is None:
        return None
    papers()  # A damaged paper's folder does raise.
    try:
        return find_block(variant.spec.reproduces)
    except InputError:
        return None


def papers_of(result: Result) -> list[Paper]:
    blocks = filter(None, map(block_of, result.manifest.variants))
    return list(dict.fromkeys(block.paper for block in blocks))


def paper_order(result: Result) -> tuple[int, bool, str]:
    """A sort key: by paper and block, each block's supporting runs after it, and then the rest."""
    blocks = all_blocks()
    own = filter(None, map(block_of, result.manifest.variants))
    place = min(map(blocks.index, own), default=len(blocks))
    return place, result.manifest.config.supporting, result.name


def is_reading(result: Result, variant: StoredVariant) -> bool:
    """Whether it ran under a ⚠ reading. Format 1 names no reference, and is a first reading."""
    block = block_of(variant)
    if block and host_of(block).keys.first_reading:
        return result.manifest.references.get(variant.label) == host_of(block).keys.config
    return variant.spec.reading is not None


def changed_keys(result: Result, variant: StoredVariant, methods: list[str]) -> list[str]:
    """The keys in which these methods did not run as the reference config has them."""
    return [
        change.key
        for change in result.manifest.changes
        if change.variant == variant.label and change.method in (None, *methods)
    ]
