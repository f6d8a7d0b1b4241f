# Yan et al. 2017, Table 2, upper block.
title: Office to Caltech, DeCAF6 → SURF
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [zscore, l2], fallback: decaf6-sample}
target: {features: surf, labeled_per_class: 3, preprocess: [zscore, l2]}
tasks: [amazon -> caltech, dslr -> caltech, webcam -> caltech]
trials: 10
seed: 0
methods:
  svm: {params: {C: 1}}
  softmax: {params: {C: 1}}
  cca_softmax: {params: {dim: 20, C: 1, ties: target}}
  shfa: {}
  cdls: {}
  dca: {params: {dim: 20, C: 1, rho: 5, ties: target}}
reproduces: {paper: yan2017, table: 2, block: decaf6-surf}
reading:
  - {text: Rows are z-scored before they are L2-normalised., about: [source.preprocess, target.preprocess]}
  - {text: CCA's ties are broken on the target., about: [methods.dca.params.ties, methods.cca_softmax.params.ties]}
claims:
  - {method: dca, beats: [svm, softmax, cca_softmax, shfa, cdls], statement: DCA beats each baseline}
notes:
  - text: The baselines keep their released defaults.
    about: [methods.shfa.params, methods.cdls.params]
  - text: CCA pairs rows at random.
    about: [methods.cca_softmax.use, methods.dca.use]
  - text: SHFA takes its class ratios from the labeled target rows; the released code reads the test labels.
    about: [methods.shfa.use]
