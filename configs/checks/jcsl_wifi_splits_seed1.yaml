# The recovered settings ⚠ again, on a second seed that was fixed before the run.
extends: jcsl_wifi_splits
title: WiFi, 400-row targets, seed 1
supporting: true
seed: 1
