# Wang et al. 2018, Table 2. The same runs stand beside the figures of JDA, JGSA and EasyTL.
title: Office+Caltech, SURF, whole domains
dataset: office-caltech10
source: {features: surf, per_class: all, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
tasks: [caltech -> amazon, caltech -> webcam, caltech -> dslr, amazon -> caltech, amazon -> webcam, amazon -> dslr,
        webcam -> caltech, webcam -> amazon, webcam -> dslr, dslr -> caltech, dslr -> amazon, dslr -> webcam]
trials: 1
seed: 0
decimals: 1
methods:
  nn: {}
  nn_l2: {use: nn, params: {l2: true}, label: 1-NN unit rows}
  gfk_nn: {use: gfk, params: {dim: 20, source_basis: pca}, classifier: nn}
  tca_nn: {use: tca, params: {dim: 20}, classifier: nn}
  jda: {}
  jgsa: {}
  meda: {}
  coral: {tune: {by: source_cv, grid: {C: [0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]}}}
  easytl: {}
  easytl_c: {use: easytl, params: {coral: false}, label: EasyTL(c)}
reproduces: {paper: wang2018-meda, table: 2}
notes:
  - text: All source rows and all target rows are used, so these figures do not compare with the JCSL paper's.
    about: [source.per_class]
  - text: JDA, JGSA and MEDA make unit rows themselves, and the published 1-NN does not. Both 1-NNs are shown.
    about: [methods.nn_l2]
