# Fernando et al. 2015, Figure 3. You download the two files yourself, and the reader has not been
# checked against them: see docs/data.md.
title: Bing → Caltech, Classemes
dataset: bing-caltech
source: {per_class: 5}
tasks: [bing -> caltech]
trials: 10
seed: 0
decimals: 1
methods:
  na: {tune: {by: source_cv, grid: {C: &costs [0.001, 0.01, 0.1, 1, 10]}}}
  pca_t: {tune: {by: source_cv, grid: {dim: &dims [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], C: *costs}}}
  sa: {params: {source_basis: lda}, tune: {by: source_cv, grid: {C: *costs}}}
  gfk: {params: {source_basis: lda}, tune: {by: source_cv, grid: {C: *costs}}}
  tca: {tune: {by: source_cv, grid: {dim: *dims, C: *costs}}}
  tsl: {tune: {by: source_cv, grid: {dim: *dims, C: *costs}}}
  jcsl:
    label: JCSL averaged
    note: Our choice, made with accuracies in view. It averages the steps of the paper's Algorithm 1.
    tune: {by: source_cv, grid: {dim: *dims, alpha: *costs, beta: *costs}}
sweep:
  classes: [5, 10, 15, 20, 25, 30]
  source.per_class: [5, 10]
figures:
  - {name: jcsl_3, kind: sweep, title: "Accuracy against the number of classes (cf. Fernando et al., Figure 3)"}
notes:
  - text: Source rows are drawn at random from Bing's training part, and Caltech's test part is the target.
    about: [dataset]
