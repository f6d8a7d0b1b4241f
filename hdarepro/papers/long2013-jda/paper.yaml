# The figures are from jindongwang/transferlearning, benchmark.md of 2018 to 2020.
citation: Long et al. 2013
subject: JDA
column: jda
order: 21
bibtex: |-
  @inproceedings{long2013transfer,
    author = {Long, Mingsheng and Wang, Jianmin and Ding, Guiguang and Sun, Jiaguang and Yu, Philip
      S.},
    title = {Transfer Feature Learning with Joint Distribution Adaptation},
    booktitle = {IEEE International Conference on Computer Vision},
    year = {2013},
  }
caveats:
  - JDA's published figures need directions of unit length, which is the default here.
blocks:
  - table: benchmark
    title: SURF
    same_run_as: wang2018-meda/2
    trials: 1
    marks:
      - kind: second-hand
        text: The figures are from a benchmark page that credits the paper, not from the paper itself.
