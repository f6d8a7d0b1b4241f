"""From an experiment to its jobs: columns, inputs, splits and cache keys."""
