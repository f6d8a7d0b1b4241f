"""All that a worker runs: splits, seeds, selection, controls and scores."""
