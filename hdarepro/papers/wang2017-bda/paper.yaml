# The figures are from jindongwang/jindongwang.github.io, assets/files/a08_icdm17.pdf.
citation: Wang et al. 2017
subject: BDA
column: bda
order: 24
bibtex: |-
  @inproceedings{wang2017balanced,
    author = {Wang, Jindong and Chen, Yiqiang and Hao, Shuji and Feng, Wenjie and Shen, Zhiqi},
    title = {Balanced Distribution Adaptation for Transfer Learning},
    booktitle = {IEEE International Conference on Data Mining},
    year = {2017},
  }
caveats:
  - Wang et al. 2017 search μ for each task, by no rule that works without target labels. Here it is 0.5.
  - BDA is not checked against its authors' program, which stops with an error.
blocks:
  - table: II
    block: surf
    title: SURF
    config: field_bda
    trials: 1
    causes: &causes
      - kind: test_labels
        columns: [bda]
        run: field_bda_test_labels
        text: It is reached by choosing μ for each task on the test labels.
      - kind: open
        columns: [jda]
        text: This JDA column is another run than that of Long et al. 2013.
  - table: II
    block: mnist-usps
    title: MNIST ↔ USPS
    config: field_bda
    trials: 1
    causes: *causes
