# Every trial has the same rows, so the spread is that of JCSL's batches and folds alone.
extends: jcsl_mnist_usps
title: MNIST ↔ USPS, JCSL on ten seeds
supporting: true
trials: 10
without: [na, pca_t, sa, gfk, tca, sstca, tsl]
