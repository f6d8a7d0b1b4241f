# Does the source domain contribute anything? Each method runs on the real source, on noise in its
# place, and with its labels shuffled. The tasks are ones that need no fallback.
title: The value of the source
supporting: true
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [zscore, l2]}
target: {features: surf, labeled_per_class: 3, preprocess: [zscore, l2]}
tasks: [dslr -> webcam, webcam -> dslr]
trials: 10
seed: 0
reading:
  - {text: Rows are z-scored before they are L2-normalised., about: [source.preprocess, target.preprocess]}
  - {text: CCA's ties are broken on the target., about: [methods.dca.params.ties]}
methods:
  softmax: {params: {C: 1}}
  self_training: {params: {C: 1}}
  dca: {params: &dca {dim: 20, C: 1, rho: 5, ties: target}}
  dca_noise: {use: dca, params: *dca, control: noise_source, label: DCA noise}
  dca_shuffled: {use: dca, params: *dca, control: shuffled_labels, label: DCA shuffled}
  cdls: {}
  cdls_noise: {use: cdls, control: noise_source, label: CDLS noise}
  cdls_shuffled: {use: cdls, control: shuffled_labels, label: CDLS shuffled}
variants:
  DeCAF6 → SURF, small targets: {}
  DeCAF6 → SURF, large targets:
    tasks: [dslr -> amazon, webcam -> caltech]
  SURF → DeCAF6:
    source.features: surf
    source.preprocess: [l2]
    target.features: decaf6
    target.preprocess: [l2]
    tasks: [amazon -> dslr, caltech -> webcam, dslr -> webcam, webcam -> dslr]
    reading: {text: CCA's ties are broken on the target., about: [methods.dca.params.ties]}
claims:
  - {method: dca, beats: [dca_noise], statement: DCA does better with the real source than with noise}
  - {method: dca, beats: [self_training], statement: DCA beats self-training without a source}
  - {method: cdls, beats: [cdls_noise, cdls_shuffled], statement: CDLS does better with the real source than with either control}
