# Wang et al. 2018, Table 4.
extends: field_surf
title: dslr ↔ webcam, DeCAF6, whole domains
source: {features: decaf6}
target: {features: decaf6}
tasks: [webcam -> dslr, dslr -> webcam]
without: [nn_l2, gfk_nn, tca_nn, easytl, easytl_c]
reproduces: {paper: wang2018-meda, table: 4}
notes:
  - text: The other ten tasks are left out, as they need the amazon and caltech DeCAF6 files.
    about: [tasks]
  - text: The preprocessing and the parameters are taken to be those of the SURF table.
    about: [source.preprocess]
