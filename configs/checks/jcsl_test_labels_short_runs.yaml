# Short runs of the authors' released update, each point of the paper's grid with batches of its
# own. The best of so many on the test labels gains from their noise.
extends: jcsl_office_caltech
title: Office+Caltech, short runs of the released update, selected on the test labels
supporting: true
without: [na, pca_t, sa, gfk, tca, sstca, tsl, jcsl_printed]
methods:
  jcsl:
    label: JCSL, short runs
    note: It departs from the paper, with settings that were found with the published figures in view.
    params: {solver: released, step_size: 0.1, batch_size: 25, max_iter: 10, start: target, scores: standard}
    tune:
      by: oracle
      grid: {dim: [10, 20, 30, 40, 50, 60, 70, 80, 90, 100], alpha: &costs [0.001, 0.01, 0.1, 1, 10], beta: *costs}
