# CDSPP beside the DCA paper's methods, on Tables 1 and 2 as written.
title: CDSPP beside the DCA paper's methods, as written
supporting: true
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [l2], fallback: decaf6-sample}
target: {features: surf, labeled_per_class: 3, preprocess: [l2]}
tasks: [amazon -> dslr, amazon -> webcam, dslr -> amazon, dslr -> webcam, webcam -> amazon, webcam -> dslr,
        amazon -> caltech, dslr -> caltech, webcam -> caltech]
trials: 10
seed: 0
methods:
  svm: {params: {C: 1}}
  softmax: {params: {C: 1}}
  cca_softmax: {params: {dim: 20, C: 1}}
  shfa: {}
  cdls: {}
  dca: {params: {dim: 20, C: 1, rho: 5}}
  cdspp: {}
variants:
  DeCAF6 → SURF: {}
  SURF → DeCAF6:
    source: {features: surf, per_class: {default: 20, dslr: 5}, preprocess: [l2]}
    target: {features: decaf6, labeled_per_class: 3, preprocess: [l2], fallback: decaf6-sample}
    tasks: [amazon -> dslr, amazon -> webcam, dslr -> amazon, dslr -> webcam, webcam -> amazon, webcam -> dslr,
            caltech -> amazon, caltech -> dslr, caltech -> webcam]
claims:
  - {method: cdspp, beats: [svm, softmax, cca_softmax, shfa, cdls, dca], statement: CDSPP beats each other method}
