"""Results beside the papers: a tidy frame of cells, one of claims, and views of the two."""
