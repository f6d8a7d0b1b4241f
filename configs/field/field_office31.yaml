# Li et al. 2014, Table 4, and the one split of the authors' release.
title: Office-31, SURF of 800 words → SURF of 600
dataset: office31
source: {per_class: 20, preprocess: [l2]}
target: {labeled_per_class: 3, preprocess: [l2]}
tasks: [amazon -> dslr]
trials: 20
seed: 0
methods: [svm]
variants:
  Random splits:
    reproduces: {paper: li2014-shfa, table: 4}
  Released split:
    splits: li2014
    trials: 1
    methods: [svm, hfa]
    reproduces: {paper: li2014-shfa, table: README}
notes:
  - text: HFA and SHFA are left out of the 20 random splits for their cost.
    about: [variants]
  - text: The task webcam → dslr is left out, as the authors' release has no webcam domain.
    about: [dataset]
