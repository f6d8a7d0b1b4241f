# The recovered settings ⚠ again, on a second seed that was fixed before the run. SHFA is left out for its cost.
extends: office_caltech_decaf_to_surf
title: Office to Caltech, DeCAF6 → SURF, seed 1
supporting: true
seed: 1
without: [shfa]
