# The paper's search for μ. It names no score to search by, so this takes the test accuracy.
extends: field_bda
title: BDA, with μ selected on the test labels
supporting: true
methods:
  bda:
    use: jda
    label: BDA
    params: {lam: 0.1}
    tune: {by: oracle, grid: {mu: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]}}
notes:
  - text: BDA's column is the best of 11 runs on each task, which no user without target labels can pick.
    about: [methods.bda]
