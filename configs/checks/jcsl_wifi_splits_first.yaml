# The paper as written: the signal strengths as they are stored.
extends: jcsl_wifi_splits
title: WiFi, 400-row targets, as written
supporting: true
source: {preprocess: []}
target: {preprocess: []}
