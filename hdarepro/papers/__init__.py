"""Papers as data: a folder each, with paper.yaml and its figures. No method reads them."""
