# Fernando et al. 2015, Table 2, as written: on the rows and selected parameters of Table 1.
title: HΔH divergence, as written
supporting: true
metric: divergence
dataset: office-caltech10
source: {features: surf, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
splits: hoffman2013
tasks: [amazon -> caltech, amazon -> webcam]
trials: 10
seed: 0
methods:
  na: {tune: {by: source_cv, grid: {C: &costs [0.001, 0.01, 0.1, 1, 10]}}}
  sa: {params: {source_basis: lda}, tune: {by: source_cv, grid: {C: *costs}}}
  jcsl: {tune: {by: source_cv, grid: {dim: &dims [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], alpha: *costs, beta: *costs}}}
variants:
  Office+Caltech: {}
  MNIST and USPS:
    dataset: mnist-usps
    source: {per_class: all, preprocess: [l2]}
    target: {preprocess: [l2]}
    splits: null
    tasks: [mnist -> usps, usps -> mnist]
    trials: 1
reproduces: {paper: fernando2015, table: 2}
notes:
  - For HΔH both domains are cut to one size, so that chance is 50; C = 1; 10 repeats a trial.
  - Z-scoring gives both Office+Caltech domains one mean, so NA's HΔH falls to chance or below.
