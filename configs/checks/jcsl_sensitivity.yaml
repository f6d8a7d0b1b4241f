# How much JCSL's unstated choices matter, on one task from each source. No default follows from it.
title: JCSL under other choices
supporting: true
dataset: office-caltech10
source: {features: surf, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
splits: hoffman2013
tasks: [amazon -> webcam, caltech -> dslr, dslr -> amazon, webcam -> caltech]
trials: 10
seed: 0
decimals: 1
methods:
  jcsl: {tune: {by: source_cv, grid: {dim: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], alpha: &costs [0.001, 0.01, 0.1, 1, 10], beta: *costs}}}
variants:
  sgd: {methods.jcsl.params.solver: sgd}
  averaged (default): {}
  exact: {methods.jcsl.params.solver: exact}
  averaged, whole source: {splits: hoffman2013-target, source.per_class: all}
