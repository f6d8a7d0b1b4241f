# The recovered settings ⚠ again, on a second seed that was fixed before the run.
extends: jcsl_divergence
title: HΔH divergence, seed 1
supporting: true
seed: 1
