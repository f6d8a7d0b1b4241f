# Wang and Breckon 2022, Table 3.
title: CDSPP's table, SURF → DeCAF6
dataset: office-caltech10
source: {features: surf, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2]}
tasks: [caltech -> dslr, amazon -> dslr, webcam -> dslr]
trials: 10
seed: 0
decimals: 1
methods: [svm, hfa, shfa, cdls, cdspp]
reproduces: {paper: wang2022-cdspp, table: 3}
