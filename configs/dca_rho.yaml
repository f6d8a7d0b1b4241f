# Yan et al. 2017, Figure 1. Its one task may need the fallback, so two that never do are added.
title: Sensitivity to ρ, DeCAF6 → SURF
supporting: true
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [zscore, l2], fallback: decaf6-sample}
target: {features: surf, labeled_per_class: 3, preprocess: [zscore, l2]}
tasks: [amazon -> dslr, dslr -> webcam, webcam -> dslr]
trials: 10
seed: 0
reading:
  - {text: Rows are z-scored before they are L2-normalised., about: [source.preprocess, target.preprocess]}
  - {text: CCA's ties are broken on the target., about: [methods.dca.params.ties]}
methods:
  dca: {params: {dim: 20, C: 1, ties: target}}
sweep: {methods.dca.params.rho: [1, 5, 10, 15, 20, 25, 30]}
claims:
  - method: dca
    across: [rho=5, rho=10, rho=15, rho=20, rho=25, rho=30]
    within: 1
    statement: DCA is insensitive to ρ ≥ 5 (±1 point)
figures:
  - {name: dca_1a, kind: sweep, published: yan2017/1a, title: "DCA: accuracy against ρ (cf. Yan et al., Figure 1a)"}
  - {name: dca_1b, kind: sweep, metric: epsilon, published: yan2017/1b, title: "DCA: final ε against ρ (cf. Yan et al., Figure 1b)"}
