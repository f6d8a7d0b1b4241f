# Wang et al. 2017, Table II, without the search for μ, which field_bda_test_labels has.
title: BDA's table, without test labels
dataset: office-caltech10
source: {features: surf, per_class: all, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
tasks: [caltech -> amazon, caltech -> webcam, caltech -> dslr, amazon -> caltech, amazon -> webcam, amazon -> dslr,
        webcam -> caltech, webcam -> amazon, webcam -> dslr, dslr -> caltech, dslr -> amazon, dslr -> webcam]
trials: 1
seed: 0
methods:
  nn: {}
  jda: {params: &balanced {lam: 0.1, mu: 0.5}}
  bda: {use: jda, params: *balanced, label: BDA, note: "At μ = 0.5, BDA is JDA."}
variants:
  SURF:
    reproduces: {paper: wang2017-bda, table: II, block: surf}
  MNIST ↔ USPS:
    dataset: mnist-usps
    source: {per_class: all, preprocess: [l2]}
    target: {preprocess: [l2]}
    tasks: [usps -> mnist, mnist -> usps]
    reproduces: {paper: wang2017-bda, table: II, block: mnist-usps}
notes:
  - text: The paper gives no rule for μ that works without target labels, so it stays at 0.5.
    about: [methods.bda]
