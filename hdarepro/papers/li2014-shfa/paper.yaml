# Table 4 is from wenli-vision/wenli-vision.github.io, papers/PAMI_SHFA.pdf, and the single figure
# from the README of wenli-vision/SHFA_release.
citation: Li et al. 2014
subject: SHFA
column: shfa
order: 31
bibtex: |-
  @article{li2014learning,
    author = {Li, Wen and Duan, Lixin and Xu, Dong and Tsang, Ivor W.},
    title = {Learning with Augmented Features for Supervised and Semi-Supervised Heterogeneous
      Domain Adaptation},
    journal = {IEEE Transactions on Pattern Analysis and Machine Intelligence},
    volume = {36},
    number = {6},
    pages = {1134--1148},
    year = {2014},
  }
caveats:
  - Li et al. 2014 report DAMA at its best on the test labels, and give SHFA the test rows' class priors.
  - >-
    Of their Table 4, only the SVM on amazon → dslr is recomputed. The release has no webcam domain,
    and HFA and SHFA are left out for their cost.
blocks:
  - table: 4
    title: Office-31
    config: field_office31
    trials: 20
  - table: README
    title: the released split
    config: field_office31
    trials: 1
