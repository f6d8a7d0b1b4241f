# Every method for domains with different features, on the same rows. A variant is one benchmark.
title: Leaderboard, different features
dataset: office-caltech10
source: {features: surf, per_class: {default: 20, dslr: 5}, preprocess: [l2]}
target: {features: decaf6, labeled_per_class: 3, preprocess: [l2]}
tasks: [dslr -> webcam, webcam -> dslr]
trials: 3
seed: 0
decimals: 1
methods:
  svm:
    tune: &cost {by: target_cv, folds: 3, grid: {C: [1, 0.1, 10, 100, 1000]}}
    note: &floor A floor, which sees only the labeled target rows.
  softmax: {tune: *cost, note: *floor}
  self_training: {}
  poisson: {}
  dca: {}
  cca_softmax: {}
  shfa: {}
  cdls: {}
  cdspp: {}
  gjda: {}
  mmdt: {}
  hfa: {}
  ddacl: {}
  kpgrl: {}
  dca_noise: {use: dca, control: noise_source, label: DCA noise}
  cdls_noise: {use: cdls, control: noise_source, label: CDLS noise}
  cdspp_noise: {use: cdspp, control: noise_source, label: CDSPP noise}
  gjda_noise: {use: gjda, control: noise_source, label: G-JDA noise}
  mmdt_noise: {use: mmdt, control: noise_source, label: MMDT noise}
  ddacl_noise: {use: ddacl, control: noise_source, label: DDACL noise}
  kpgrl_noise: {use: kpgrl, control: noise_source, label: KPG-RL noise}
variants:
  dslr ↔ webcam, SURF → DeCAF6:
    methods.stn: {}
  dslr ↔ webcam, DeCAF6 → SURF:
    source.features: decaf6
    target.features: surf
    methods.stn: {}
  amazon and caltech SURF → DeCAF6:
    tasks: [amazon -> dslr, caltech -> webcam]
  DeCAF6 → amazon and caltech SURF:
    source.features: decaf6
    target.features: surf
    target.subset: 300
    tasks: [dslr -> amazon, webcam -> caltech]
  Office-31:
    dataset: office31
    source: {per_class: 20, preprocess: [l2]}
    target: {labeled_per_class: 3, preprocess: [l2]}
    tasks: [amazon -> dslr]
    splits: li2014
    trials: 1
  mfeat, pixels → Fourier:
    dataset: mfeat
    source: {features: pix, per_class: 20, preprocess: [zscore, l2]}
    target: {features: fou, labeled_per_class: 3, subset: 300, preprocess: [zscore, l2]}
    tasks: &halves [first -> second, second -> first]
  mfeat, Fourier → pixels:
    dataset: mfeat
    source: {features: fou, per_class: 20, preprocess: [zscore, l2]}
    target: {features: pix, labeled_per_class: 3, subset: 300, preprocess: [zscore, l2]}
    tasks: *halves
  Wikipedia, text → image:
    dataset: wikipedia
    source: {features: text, per_class: 20, preprocess: [l2]}
    target: {features: image, labeled_per_class: 3, subset: 300, preprocess: [l2]}
    tasks: *halves
  Wikipedia, image → text:
    dataset: wikipedia
    source: {features: image, per_class: 20, preprocess: [l2]}
    target: {features: text, labeled_per_class: 3, subset: 300, preprocess: [l2]}
    tasks: *halves
notes:
  - text: >-
      No test label chooses anything in a run. The two floors choose their cost on the labeled target
      rows, and every other method has its defaults.
    about: [methods]
  - text: >-
      Poisson reads no source row. Its defaults were chosen on some of these data sets, which flatters
      it.
    about: [methods.poisson]
  - text: >-
      Rows have unit length, as in the papers' protocol. mfeat's columns are z-scored first, since
      their scales differ.
    about: [methods]
  - text: >-
      STN runs on the four tasks between dslr and webcam only, and it, SHFA and HFA have no noise
      control, all for their cost.
    about: [methods]
  - text: >-
      For cost too, there are 3 trials, targets of more than 500 rows are cut to 300 test rows,
      Office+Caltech has 8 tasks, mfeat has two of its six kinds of feature, and Office-31 has only its
      released split. Small differences mean little.
    about: [methods]
  - No task uses amazon or caltech DeCAF6, whose files were not at hand.
