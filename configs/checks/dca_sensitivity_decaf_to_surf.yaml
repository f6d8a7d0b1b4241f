# How much DCA's unstated choices matter, on the two small tasks that need no fallback in either
# direction. No default follows from it.
title: DCA under other choices, DeCAF6 → SURF
supporting: true
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [zscore, l2]}
target: {features: surf, labeled_per_class: 3, preprocess: [zscore, l2]}
tasks: [dslr -> webcam, webcam -> dslr]
trials: 10
seed: 0
reading:
  - {text: Rows are z-scored before they are L2-normalised., about: [source.preprocess, target.preprocess]}
  - {text: CCA's ties are broken on the target., about: [methods.dca.params.ties, methods.cca_softmax.params.ties]}
methods:
  svm: {}
  softmax: {}
  cca_softmax: {params: {ties: target}}
  dca: {params: {ties: target}}
variants:
  as in the tables: {}
  ties on both: &both {methods.cca_softmax.params.ties: both, methods.dca.params.ties: both}
  l2: &l2 {source.preprocess: [l2], target.preprocess: [l2]}
  as written: {<<: [*both, *l2], reading: null}
  l1+zscore: {source.preprocess: [l1, zscore], target.preprocess: [l1, zscore]}
  l1+zscore+l2: {source.preprocess: [l1, zscore, l2], target.preprocess: [l1, zscore, l2]}
  pairs by class:
    methods.cca_softmax.params.pairing: by_class
    methods.dca.params.pairing: by_class
  # dslr gives only 50 pairs, and correlations of 1 remain unless the two widths sum to no more.
  PCA to 24: {source.preprocess: [zscore, l2, "pca:24"], target.preprocess: [zscore, l2, "pca:24"]}
  oracle C:
    methods.svm.tune: &oracle {by: oracle, grid: {C: [0.01, 0.1, 1, 10, 100]}}
    methods.softmax.tune: *oracle
    methods.cca_softmax.tune: *oracle
    methods.dca.tune: *oracle
