"""What a result's columns are called."""

from collections import Counter

from hdarepro.results.manifest import Manifest


def headings(manifest: Manifest) -> dict[str, str]:
    """Return each column's heading, by its id. Columns that would share one also show their ids."""
    labels = {
        name: column.label or manifest.headings.get(name, name)
        for variant in manifest.variants
        for name, column in variant.spec.methods.items()
    }
    uses = Counter(labels.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in labels.items()}
