"""`hdarepro bibtex`."""

from hdarepro.cli.shared import All, Methods, Paths


def bibtex(paths: Paths, methods: Methods = None, supporting: All = False) -> None:
    """Print BibTeX entries for the methods and data that some results used.

    Example: hdarepro bibtex results/quickstart > baselines.bib
    """
    from hdarepro.api import bibtex as citing

    print(citing.bibtex(paths, methods=methods, supporting=supporting), end="")
