# The paper as written: the signal strengths as they are stored.
extends: jcsl_wifi_full
title: WiFi, whole target, as written
supporting: true
source: {preprocess: []}
target: {preprocess: []}
