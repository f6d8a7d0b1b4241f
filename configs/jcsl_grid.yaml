# Fernando et al. 2015, Figure 2: every candidate of JCSL's grid, on the first split.
title: JCSL across its grid
supporting: true
dataset: office-caltech10
source: {features: surf, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
splits: hoffman2013
tasks: [amazon -> caltech, amazon -> webcam]
trials: 1
seed: 0
decimals: 1
methods:
  jcsl:
    label: JCSL averaged
    note: Our choice, made with accuracies in view. It averages the steps of the paper's Algorithm 1.
    tune:
      by: source_cv
      record_grid: true
      grid: {dim: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], alpha: &costs [0.001, 0.01, 0.1, 1, 10], beta: *costs}
variants:
  Office+Caltech: {}
  MNIST and USPS:
    dataset: mnist-usps
    source: {per_class: all, preprocess: [l2]}
    target: {preprocess: [l2]}
    splits: null
    tasks: [mnist -> usps, usps -> mnist]
figures:
  - {name: jcsl_2, kind: grid, title: "JCSL: target against source accuracy (cf. Fernando et al., Figure 2)"}
