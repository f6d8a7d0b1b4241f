# The paper as written: L2-normalised rows, and CCA's ties broken on both domains.
extends: office_decaf_to_surf
title: Office, DeCAF6 → SURF, as written
supporting: true
source: {preprocess: [l2]}
target: {preprocess: [l2]}
methods:
  cca_softmax: {params: {dim: 20, C: 1}}
  dca: {params: {dim: 20, C: 1, rho: 5}}
