# The recovered settings ⚠ again, on a second seed that was fixed before the run. SHFA is left out for its cost.
extends: office_caltech_surf_to_decaf
title: Caltech to Office, SURF → DeCAF6, seed 1
supporting: true
seed: 1
without: [shfa]
