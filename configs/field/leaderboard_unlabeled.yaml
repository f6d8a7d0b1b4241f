# Every method for a target without labels, on the same rows. A variant is one benchmark, with the
# preprocessing that is customary for it. Features that have no custom are z-scored.
title: Leaderboard, unlabeled target
dataset: office-caltech10
source: {features: surf, per_class: all, preprocess: [l1, zscore]}
target: {features: surf, preprocess: [l1, zscore]}
tasks: [caltech -> amazon, caltech -> webcam, caltech -> dslr, amazon -> caltech, amazon -> webcam, amazon -> dslr,
        webcam -> caltech, webcam -> amazon, webcam -> dslr, dslr -> caltech, dslr -> amazon, dslr -> webcam]
trials: 1
seed: 0
decimals: 1
methods:
  na:
    tune: &cost {by: source_cv, grid: {C: [0.001, 0.01, 0.1, 1, 10, 100]}}
    note: The floor, a linear SVM on the source with no adaptation.
  nn: {params: {l2: true}, note: On unit rows.}
  jcsl: {tune: auto}
  pca_t: {tune: *cost}
  sa: {tune: *cost}
  gfk: {tune: *cost}
  tca: {tune: *cost}
  sstca: {tune: *cost}
  tsl: {tune: *cost}
  jda: {}
  jgsa: {}
  meda: {}
  coral: {tune: {by: source_cv, grid: {C: [0.001, 0.01, 0.1, 1, 10, 100, 1000, 10000]}}}
  easytl: {}
  spl: {}
  vote: {}
variants:
  Office+Caltech SURF: {}
  Office DeCAF6:
    source.features: decaf6
    target.features: decaf6
    tasks: [webcam -> dslr, dslr -> webcam]
  Office GoogleNet:
    source: &googlenet {features: googlenet, preprocess: [zscore]}
    target: *googlenet
    tasks: &office [amazon -> webcam, amazon -> dslr, webcam -> amazon, webcam -> dslr, dslr -> amazon, dslr -> webcam]
  Office Inception-ResNet:
    source: &inception {features: inception-resnet, preprocess: [zscore]}
    target: *inception
    tasks: *office
  MNIST ↔ USPS:
    dataset: mnist-usps
    source: &unit_rows {preprocess: [l2]}
    target: *unit_rows
    tasks: [usps -> mnist, mnist -> usps]
  COIL-20:
    dataset: coil20
    source: *unit_rows
    target: *unit_rows
    tasks: [coil1 -> coil2, coil2 -> coil1]
  MSRC ↔ VOC:
    dataset: msrc-voc
    source: *unit_rows
    target: *unit_rows
    tasks: [msrc -> voc, voc -> msrc]
  Amazon reviews:
    dataset: amazon-reviews
    source: {per_class: 250, preprocess: [zscore]}
    target: {subset: 500, preprocess: [zscore]}
    tasks: [kitchen -> dvd, dvd -> books, books -> electronics, electronics -> kitchen]
  Reuters-21578:
    dataset: reuters21578
    source: {per_class: 250, preprocess: [zscore_rows]}
    target: {subset: 500, preprocess: [zscore_rows]}
    tasks: [orgs_people_a -> orgs_people_b, orgs_places_a -> orgs_places_b, people_places_a -> people_places_b]
notes:
  - text: >-
      No target label chooses anything. The floor and each method that ends in an SVM choose its cost
      on the source, JCSL searches its own grid there, and all else is a default.
    about: [methods]
  - text: >-
      The defaults of JDA, JGSA and MEDA are their authors' settings for Office+Caltech SURF, so that
      benchmark may flatter them. Their settings for other benchmarks are not used.
    about: [methods.jda, methods.jgsa, methods.meda]
  - Z-scoring each domain is itself a simple adaptation, and the floor has it wherever the methods do.
  - On unit rows (digits, COIL-20, MSRC and VOC) the map of CORAL and EasyTL is nearly the identity.
  - text: >-
      For their cost, the two text benchmarks use one draw of 500 rows from each domain, and 4 of 12
      and 3 of 6 tasks. Inception-ResNet is without caltech, for its cost too.
    about: [methods]
  - DeCAF6 is without amazon and caltech, and GoogleNet without caltech, whose files were not at hand.
  - WiFi is left to the JCSL paper's configs, as its 247 classes are costly.
