# The paper as written: CCA's ties broken on both domains.
extends: office_caltech_surf_to_decaf
title: Caltech to Office, SURF → DeCAF6, as written
supporting: true
methods:
  cca_softmax: {params: {dim: 20, C: 1}}
  dca: {params: {dim: 20, C: 1, rho: 5}}
