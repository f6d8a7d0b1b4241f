# Table 1's grids, with every column's parameters chosen on the test labels. The paper says that it
# chose them on the source. TSL is left out for its cost.
extends: jcsl_office_caltech
title: Office+Caltech, selected on the test labels
supporting: true
without: [tsl, jcsl_printed]
methods:
  na: {tune: {by: oracle, grid: {C: &costs [0.001, 0.01, 0.1, 1, 10]}}}
  pca_t: {tune: {by: oracle, grid: {dim: &dims [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], C: *costs}}}
  sa: {params: {source_basis: lda}, tune: {by: oracle, grid: {C: *costs}}}
  gfk: {params: {source_basis: lda}, tune: {by: oracle, grid: {C: *costs}}}
  tca: {tune: {by: oracle, grid: {dim: *dims, C: *costs}}}
  sstca: {tune: {by: oracle, grid: {dim: *dims, C: *costs}}}
  jcsl:
    label: JCSL averaged
    note: Our choice, made with accuracies in view. It averages the steps of the paper's Algorithm 1.
    tune: {by: oracle, grid: {dim: *dims, alpha: *costs, beta: *costs}}
claims:
  - {method: jcsl, beats: [na, pca_t, sa, gfk, tca, sstca], statement: JCSL averaged has the best average when all are selected on the test labels}
