# The update of the authors' released program, which is not the paper's Algorithm 1. Its 1000
# epochs are costly, so this is one task from each source, and a small grid for every column.
extends: jcsl_office_caltech
title: Office+Caltech, the authors' released update
supporting: true
tasks: [amazon -> webcam, caltech -> dslr, dslr -> amazon, webcam -> caltech]
without: [na, pca_t, sa, gfk, tca, sstca, tsl, jcsl_printed]
methods:
  jcsl:
    label: JCSL averaged
    note: Our choice, made with accuracies in view. It averages the steps of the paper's Algorithm 1.
    tune: &small {by: source_cv, grid: {dim: [10, 30], alpha: [0.1, 1], beta: [0.1, 1]}}
  released:
    use: jcsl
    label: Released
    published_as: jcsl
    params: {solver: released, step_size: 0.1, batch_size: 25, max_iter: 1000}
    tune: *small
  released_unit:
    use: jcsl
    label: Released, unit scores
    published_as: jcsl
    params: {solver: released, step_size: 0.1, batch_size: 25, max_iter: 1000, scores: unit}
    tune: *small
claims:
  - {method: released, beats: [jcsl], statement: The released update beats the averaged Algorithm 1}
