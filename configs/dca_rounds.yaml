# Yan et al. 2017, Figure 2.
title: DCA over 30 rounds, SURF → DeCAF6
dataset: office-caltech10
source: {features: surf, per_class: {default: 20, dslr: 5}, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2], fallback: decaf6-sample}
tasks: [amazon -> dslr, webcam -> amazon]
trials: 10
seed: 0
methods:
  dca: {params: {dim: 20, C: 1, rho: 5, rounds: 30}}
claims:
  - {method: dca, rounds: [10, 30], within: 1, statement: "Round 10 is as good as round 30, within 1 point"}
figures:
  - {name: dca_2a, kind: rounds, tasks: [amazon -> dslr], title: "DCA by round (cf. Yan et al., Figure 2a)"}
  - {name: dca_2b, kind: rounds, tasks: [webcam -> amazon], title: "DCA by round (cf. Yan et al., Figure 2b)"}
