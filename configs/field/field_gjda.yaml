# Hsieh et al. 2016, Table 2.
title: G-JDA's table, with dslr as the target
dataset: office-caltech10
source: {features: surf, per_class: 20, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2]}
tasks: [amazon -> dslr, webcam -> dslr, caltech -> dslr]
trials: 20
seed: 0
decimals: 1
methods:
  svm: {}
  hfa: {}
  mmdt: {params: {solver: released}}  # the authors' program, with its sign error
  gjda: {}
variants:
  DeCAF6 → SURF:
    source.features: decaf6
    target.features: surf
    tasks: [webcam -> dslr]
    reproduces: {paper: hsieh2016-gjda, table: 2, block: decaf6-surf}
  SURF → DeCAF6:
    reproduces: {paper: hsieh2016-gjda, table: 2, block: surf-decaf6}
notes:
  - text: Two tasks are left out, as they need the amazon and caltech DeCAF6 files.
    about: [tasks]
  - text: Every column has unit rows and its default parameters.
    about: [methods]
