# The first reading of the paper: the signal strengths as they are stored.
extends: jcsl_wifi_splits
title: WiFi, 400-row targets, first reading
supporting: true
reading: null
source: {preprocess: []}
target: {preprocess: []}
