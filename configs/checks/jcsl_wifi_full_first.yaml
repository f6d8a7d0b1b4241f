# The paper as written: the signal strengths as they are stored.
extends: jcsl_wifi_full
title: WiFi, whole target, as written
supporting: true
reading: null
source: {preprocess: []}
target: {preprocess: []}
