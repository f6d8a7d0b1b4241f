# Wang and Breckon 2022, Table 3.
title: CDSPP's table, SURF → DeCAF6
dataset: office-caltech10
source: {features: surf, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2]}
tasks: [
  caltech -> caltech, caltech -> amazon, caltech -> dslr, caltech -> webcam,
  amazon -> caltech, amazon -> amazon, amazon -> dslr, amazon -> webcam,
  dslr -> caltech, dslr -> amazon, dslr -> dslr, dslr -> webcam,
  webcam -> caltech, webcam -> amazon, webcam -> dslr, webcam -> webcam,
]
skip_unavailable: true
splits: wang2022
trials: 10
seed: 0
decimals: 1
methods:
  svm: {}
  hfa: {}
  shfa: {}
  cdls: {}
  stn: {quoted: wang2022-cdspp/3}
  ddacl: {params: {tau: 0.002}}  # the released program's value
  ssan: {quoted: wang2022-cdspp/3, label: SSAN}
  cdspp: {}
reproduces: {paper: wang2022-cdspp, table: 3}
notes:
  - text: >-
      The rows are those of the authors' ten splits: 20 source rows a class (all, if there are fewer),
      and 3 labeled target rows a class.
    about: [splits]
  - text: Every computed column has unit rows and its default parameters.
    about: [methods]
  - text: >-
      The eight tasks with amazon or caltech as the target need those domains' DeCAF6 files. Nothing
      stands in for them.
    about: [tasks]
