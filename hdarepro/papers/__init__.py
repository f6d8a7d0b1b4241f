"""Papers as data: a folder each, with paper.yaml and its published values. No method reads them."""
