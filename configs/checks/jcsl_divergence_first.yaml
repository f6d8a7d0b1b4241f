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
  jcsl_printed:
    use: jcsl
    label: JCSL as printed
    published_as: jcsl
    params: {solver: sgd}
    tune: &search {by: source_cv, grid: {dim: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], alpha: *costs, beta: *costs}}
  jcsl:
    label: JCSL averaged
    note: Our choice, made with accuracies in view. It averages the steps of the paper's Algorithm 1.
    tune: *search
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
  - text: For HΔH both domains are cut to one size, so that chance is 50; C = 1; 10 repeats a trial.
    about: [divergence_sizes]
  - text: Z-scoring gives both Office+Caltech domains one mean, so NA's HΔH falls to chance or below.
    about: [source.preprocess]
