citation: Wang and Breckon 2022
subject: CDSPP
column: cdspp
order: 33
bibtex: |-
  @article{wang2022cross,
    author = {Wang, Qian and Breckon, Toby P.},
    title = {Cross-Domain Structure Preserving Projection for Heterogeneous Domain Adaptation},
    journal = {Pattern Recognition},
    volume = {123},
    pages = {108362},
    year = {2022},
  }
column_bibtex:
  ssan: |-
    @inproceedings{li2020simultaneous,
      author = {Li, Shuang and Xie, Binhui and Wu, Jiashu and Zhao, Ying and Liu, Chi Harold and
        Ding, Zhengming},
      title = {Simultaneous Semantic Alignment Network for Heterogeneous Domain Adaptation},
      booktitle = {ACM International Conference on Multimedia},
      pages = {3866--3874},
      year = {2020},
      doi = {10.1145/3394171.3413995},
    }
caveats:
  - >-
    Wang and Breckon's Table 3 was read from a third party's text copy of the article. Each method's
    mean matches its printed average.
  - >-
    They reran every method from its authors' program, and report SSAN at its last step. Their STN
    and SSAN columns are quoted here, not recomputed.
  - >-
    Four of their 16 tasks join two kinds of feature of one domain, so the source holds some of the
    test images, with their labels.
blocks:
  - table: 3
    title: SURF → DeCAF6
    config: field_cdspp
    trials: 10
    causes:
      - kind: open
        columns: [shfa]
        text: >-
          SHFA's released demo takes the classes' shares from the test labels, and ours does not;
          whether that explains the gap was not tested.
