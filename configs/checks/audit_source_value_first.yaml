# Does the source domain contribute anything? Each method runs on the real source, on noise in its
# place, and with its labels shuffled. The tasks are ones that need no fallback.
# This is the DCA paper as written, and the only run with controls for SHFA.
title: The value of the source, as written
supporting: true
dataset: office-caltech10
source: {features: decaf6, per_class: {default: 20, dslr: 5}, preprocess: [l2]}
target: {features: surf, labeled_per_class: 3, preprocess: [l2]}
tasks: [dslr -> webcam, webcam -> dslr]
trials: 10
seed: 0
methods:
  softmax: {params: {C: 1}}
  self_training: {params: {C: 1}}
  dca: {params: &dca {dim: 20, C: 1, rho: 5}}
  dca_noise: {use: dca, params: *dca, control: noise_source, label: DCA noise}
  dca_shuffled: {use: dca, params: *dca, control: shuffled_labels, label: DCA shuffled}
  cdls: {}
  cdls_noise: {use: cdls, control: noise_source, label: CDLS noise}
  cdls_shuffled: {use: cdls, control: shuffled_labels, label: CDLS shuffled}
  shfa: {}
  shfa_noise: {use: shfa, control: noise_source, label: SHFA noise}
  shfa_shuffled: {use: shfa, control: shuffled_labels, label: SHFA shuffled}
variants:
  DeCAF6 → SURF, small targets: {}
  DeCAF6 → SURF, large targets:
    tasks: [dslr -> amazon, webcam -> caltech]
    methods: [softmax, self_training, dca, dca_noise, dca_shuffled, cdls, cdls_noise, cdls_shuffled]
  SURF → DeCAF6:
    source.features: surf
    target.features: decaf6
    tasks: [amazon -> dslr, caltech -> webcam, dslr -> webcam, webcam -> dslr]
claims:
  - {method: dca, beats: [dca_noise], statement: DCA does better with the real source than with noise}
  - {method: dca, beats: [self_training], statement: DCA beats self-training without a source}
  - {method: cdls, beats: [cdls_noise, cdls_shuffled], statement: CDLS does better with the real source than with either control}
  - {method: shfa, beats: [shfa_noise, shfa_shuffled], statement: SHFA does better with the real source than with either control}
