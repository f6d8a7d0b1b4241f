# yaml-language-server: $schema=hdarepro.schema.json
#
#   hdarepro run experiment.yaml
#   hdarepro table results/experiment --format latex
#   hdarepro compare results/experiment
#
# The two CSV files are example data: disjoint images from scikit-learn's digits (Alpaydin and
# Kaynak 1998), as pixels and as sums along rows, columns and diagonals. Put yours in their place.
title: My method beside the baselines

dataset:
  domains:                                # CSV, TSV, .npz, .mat or LIBSVM; paths start at this file
    lab: {path: source.csv, label: digit} # every other column is a feature, unless in `ignore: [...]`
    field: {path: target.csv, label: digit}

source: {per_class: 20, preprocess: [center, l2]}         # or `per_class: all`
target: {labeled_per_class: 3, preprocess: [center, l2]}  # the rest are unlabeled, and are tested
tasks: [lab -> field]
trials: 10
seed: 0

methods:                                  # `hdarepro methods` lists the built-in ones
  softmax: {}
  dca: {params: {dim: 10}}                # no more than either domain has features
  mine:
    use: my_method.py:NearestCentroid     # this runs that file's code
    label: Ours
    tune: {by: target_cv, folds: 3, grid: {rounds: [0, 1, 5]}}

claims:
  - {method: mine, beats: [softmax, dca]}
