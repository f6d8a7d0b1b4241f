# The figures are from the README of yyyaoyuan/STN.
citation: Yao et al. 2019
subject: STN
column: stn
order: 32
bibtex: |-
  @inproceedings{yao2019heterogeneous,
    author = {Yao, Yuan and Zhang, Yu and Li, Xutao and Ye, Yunming},
    title = {Heterogeneous Domain Adaptation via Soft Transfer Network},
    booktitle = {ACM International Conference on Multimedia},
    year = {2019},
  }
caveats:
  - The STN paper's own tables are not transcribed.
  - >-
    No shipped config recomputes the two figures of STN's README, which need the whole amazon DeCAF6
    file. A config that extends field_gjda with their column and tasks is compared with them.
blocks:
  - table: README
    title: SURF → DeCAF6
    same_run_as: hsieh2016-gjda/2/surf-decaf6
    trials: 20
