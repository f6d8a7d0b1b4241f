"""What a column is called."""

from collections import Counter

from hdarepro.results.manifest import Manifest


def headings(manifest: Manifest) -> dict[str, str]:
    labels = {
        name: column.label or manifest.headings.get(name, name)
        for variant in manifest.variants
        for name, column in variant.spec.methods.items()
    }
    uses = Counter(labels.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in labels.items()}
