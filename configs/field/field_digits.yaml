# Wang et al. 2018, Table 3, with each method's authors' settings for the digits.
title: MNIST ↔ USPS, the field's baselines
dataset: mnist-usps
source: {per_class: all, preprocess: [l2]}
target: {preprocess: [l2]}
tasks: [usps -> mnist, mnist -> usps]
trials: 1
seed: 0
decimals: 1
methods:
  nn: {}
  jda: {params: {kernel: primal, lam: 0.1}}
  jgsa: {params: {dim: 100, beta: 0.01}}
  meda: {params: {dim: 30}}
  coral: {tune: {by: source_cv, grid: {C: [0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]}}}
reproduces: {paper: wang2018-meda, table: 3}
notes:
  - text: Every column has the benchmark's unit rows, on which CORAL's map is nearly the identity.
    about: [source.preprocess]
