# The figures are from jakesabathia/jakesabathia.github.io, paper/icme_final.pdf.
citation: Hsieh et al. 2016
subject: G-JDA
column: gjda
order: 30
bibtex: |-
  @inproceedings{hsieh2016recognizing,
    author = {Hsieh, Yuan-Ting and Tao, Shih-Yen and Tsai, Yao-Hung Hubert and Yeh, Yi-Ren and
      Wang, Yu-Chiang Frank},
    title = {Recognizing Heterogeneous Cross-Domain Data via Generalized Joint Distribution
      Adaptation},
    booktitle = {IEEE International Conference on Multimedia and Expo},
    year = {2016},
  }
caveats:
  - >-
    Hsieh et al. caption their spreads as standard deviations, but these have the size of standard
    errors, and are read as such.
  - >-
    Their Table 1 is not recomputed. Its tasks join two kinds of feature of the same images, and
    hdarepro refuses a task whose source holds its test rows.
blocks:
  - table: 1
    block: decaf6-surf
    title: DeCAF6 → SURF
    same_run_as: hsieh2016-gjda/2/decaf6-surf
    trials: 20
    spread: standard_error
  - table: 1
    block: surf-decaf6
    title: SURF → DeCAF6
    same_run_as: hsieh2016-gjda/2/surf-decaf6
    trials: 20
    spread: standard_error
  - table: 2
    block: decaf6-surf
    title: DeCAF6 → SURF
    config: field_gjda
    trials: 20
    spread: standard_error
    causes: &causes
      - kind: open
        columns: [svm]
        text: The published SVM is weaker than one on unit rows, and its preprocessing is not known.
  - table: 2
    block: surf-decaf6
    title: SURF → DeCAF6
    config: field_gjda
    trials: 20
    spread: standard_error
    causes: *causes
