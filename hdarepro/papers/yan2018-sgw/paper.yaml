# DCA's own authors ran Table 2 of the 2017 paper again here, for their later method.
# The figures are from wenli-vision/wenli-vision.github.io, papers/Yan_IJCAI2018.pdf.
citation: Yan et al. 2018
order: 10
bibtex: |-
  @inproceedings{yan2018semi,
    author = {Yan, Yuguang and Li, Wen and Wu, Hanrui and Min, Huaqing and Tan, Mingkui and Wu,
      Qingyao},
    title = {Semi-Supervised Optimal Transport for Heterogeneous Domain Adaptation},
    booktitle = {International Joint Conference on Artificial Intelligence},
    year = {2018},
  }
caveats:
  - Yan et al. 2018 report each baseline's best result over a grid.
blocks:
  - table: 1
    block: decaf6-surf
    title: DeCAF6 → SURF
    same_run_as: yan2017/2/decaf6-surf
    trials: 10
    causes:
      - kind: reading
        run: office_caltech_decaf_to_surf
        text: It is reached by z-scoring the rows and breaking CCA's ties on the target.
  - table: 1
    block: surf-decaf6
    title: SURF → DeCAF6
    same_run_as: yan2017/2/surf-decaf6
    trials: 10
    causes:
      - kind: reading
        run: office_caltech_surf_to_decaf
        text: It is reached by breaking CCA's ties on the target.
      - kind: open
        text: The paper may have used another release of the DeCAF6 features, which is untried.
