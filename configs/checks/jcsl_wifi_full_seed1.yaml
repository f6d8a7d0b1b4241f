# The recovered settings ⚠ again, on a second seed that was fixed before the run.
extends: jcsl_wifi_full
title: WiFi, whole target, seed 1
supporting: true
seed: 1
