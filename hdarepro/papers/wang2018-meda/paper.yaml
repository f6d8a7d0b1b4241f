# The figures are from jindongwang/jindongwang.github.io, assets/files/a11_mm18.pdf.
citation: Wang et al. 2018
subject: MEDA
column: meda
order: 20
bibtex: |-
  @inproceedings{wang2018visual,
    author = {Wang, Jindong and Feng, Wenjie and Chen, Yiqiang and Yu, Han and Huang, Meiyu and Yu,
      Philip S.},
    title = {Visual Domain Adaptation with Manifold Embedded Distribution Alignment},
    booktitle = {ACM International Conference on Multimedia},
    year = {2018},
  }
caveats:
  - Wang et al. 2018 give settings for each benchmark, and no rule that finds them without target labels.
  - Their Table 3 has two more tasks, which are not transcribed, so its printed average is of other rows.
  - Of their Table 4, only the two tasks between dslr and webcam are recomputed.
blocks:
  - table: 2
    title: SURF
    config: field_surf
    trials: 1
    marks:
      - &copied
        kind: second-hand
        columns: [nn, jda, tjm, coral, jgsa]
        text: The baselines' figures are mostly copied from other papers.
      - kind: second-hand
        columns: [coral]
        text: The CORAL column is from Table 3 of Sun et al. 2016.
    causes:
      - kind: open
        columns: [jda]
        text: This JDA column is another run than that of Long et al. 2013, with unknown settings.
      - kind: open
        columns: [coral]
        text: The authors' program picks C on random folds, and the published choices are not known.
  - table: 3
    title: MNIST ↔ USPS
    config: field_digits
    trials: 1
    marks: [*copied]
    causes:
      - kind: open
        columns: [meda]
        text: The authors' script for the digits is not released.
  - table: 4
    title: DeCAF6
    config: field_decaf
    trials: 1
    marks:
      - *copied
      - kind: misprinted
        columns: [meda]
        tasks: [webcam -> caltech, webcam -> amazon]
        text: >-
          These two figures repeat MEDA's for dslr → amazon and webcam → dslr, and the paper's
          Table 6 has 88.0 as the best on webcam → caltech.
