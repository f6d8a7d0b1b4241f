# The figures are from jindongwang/transferlearning, benchmark.md of 2018 to 2020.
citation: Zhang et al. 2017
subject: JGSA
column: jgsa_unstated_kernel
order: 22
bibtex: |-
  @inproceedings{zhang2017joint,
    author = {Zhang, Jing and Li, Wanqing and Ogunbona, Philip},
    title = {Joint Geometrical and Statistical Alignment for Visual Domain Adaptation},
    booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
    year = {2017},
  }
caveats:
  - Our JGSA is the primal form, whose published figures are in Table 2 of Wang et al. 2018.
blocks:
  - table: benchmark
    title: SURF
    same_run_as: wang2018-meda/2
    columns: {jgsa: jgsa_unstated_kernel}
    trials: 1
    marks:
      - kind: second-hand
        text: The figures are from a benchmark page that credits the paper, not from the paper itself.
    causes:
      - kind: open
        text: This row is not the primal form. It is probably the RBF one, which is not implemented.
