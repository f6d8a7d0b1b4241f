# The first reading of the paper: the signal strengths as they are stored.
extends: jcsl_wifi_full
title: WiFi, whole target, first reading
supporting: true
reading: null
source: {preprocess: []}
target: {preprocess: []}
