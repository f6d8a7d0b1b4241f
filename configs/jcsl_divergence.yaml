# Fernando et al. 2015, Table 2.
title: HΔH divergence
metric: divergence
divergence_sizes: own
dataset: office-caltech10
source: {features: surf, per_class: all, preprocess: [l2]}
target: {features: surf, preprocess: [l2]}
tasks: [amazon -> caltech, amazon -> webcam]
trials: 1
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
    tasks: [mnist -> usps, usps -> mnist]
reproduces: {paper: fernando2015, table: 2}
reading:
  text: HΔH is measured on whole, L2-normalised domains, each at its own size.
  about: [divergence_sizes, source.preprocess]
notes:
  - text: For HΔH each domain is halved at random, 10 times; C = 1. Chance is the larger domain's share.
    about: [divergence_sizes]
