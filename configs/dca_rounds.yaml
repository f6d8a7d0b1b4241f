# Yan et al. 2017, Figure 2. Its second task may need the fallback, so one that never does is added.
title: DCA over 30 rounds, SURF → DeCAF6
supporting: true
dataset: office-caltech10
source: {features: surf, per_class: {default: 20, dslr: 5}, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2], fallback: decaf6-sample}
tasks: [amazon -> dslr, webcam -> amazon, dslr -> webcam]
trials: 10
seed: 0
reading: {text: CCA's ties are broken on the target., about: [methods.dca.params.ties]}
methods:
  dca: {params: {dim: 20, C: 1, rho: 5, ties: target, rounds: 30}}
  dca_fixed:
    use: dca
    label: DCA, Θ and Φ fixed
    note: It keeps Θ = I and Φ = 0, which departs from the paper's algorithm.
    params: {dim: 20, C: 1, rho: 5, ties: target, rounds: 30, projection_steps: 0}
claims:
  - {method: dca, rounds: [10, 30], within: 1, statement: DCA's round 10 is within 1 point of 30}
figures:
  - {name: dca_2a, kind: rounds, tasks: [amazon -> dslr], published: yan2017/2a, title: "DCA by round (cf. Yan et al., Figure 2a)"}
  - {name: dca_2b, kind: rounds, tasks: [webcam -> amazon], published: yan2017/2b, title: "DCA by round (cf. Yan et al., Figure 2b)"}
  - {name: dca_2_dslr_webcam, kind: rounds, tasks: [dslr -> webcam], title: "DCA by round, on a task that the paper does not draw"}
notes:
  - text: That 10 rounds are enough is trivially true of a curve that hardly rises.
    about: [methods.dca]
