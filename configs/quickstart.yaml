# No download: scikit-learn's digits, cut into two halves that get different features.
# Uncentred, these rows are nearly parallel, and DCA's pseudo-labels collapse into one class.
title: Quickstart (two halves of one digits set), pixels → profiles
dataset: digits
source: {features: pixels, per_class: 10, preprocess: [center, l2]}
target: {features: profiles, labeled_per_class: 3, subset: 200, preprocess: [center, l2]}
tasks: [first -> second, second -> first]
trials: 5
seed: 0
methods:
  svm: {}
  softmax: {}
  cca_softmax: {params: {dim: 10}}
  dca: {params: {dim: 10}}
  cdspp: {}
