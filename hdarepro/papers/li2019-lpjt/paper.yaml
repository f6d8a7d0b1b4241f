# The figures are from the paper's PDF in lijin118/LPJT.
citation: Li et al. 2019
subject: LPJT
order: 25
bibtex: |-
  @article{li2019locality,
    author = {Li, Jingjing and Jing, Mengmeng and Lu, Ke and Zhu, Lei and Shen, Heng Tao},
    title = {Locality Preserving Joint Transfer for Domain Adaptation},
    journal = {IEEE Transactions on Image Processing},
    volume = {28},
    number = {12},
    pages = {6103--6115},
    year = {2019},
  }
caveats:
  - Of Li et al. 2019, only the baselines JDA and TJM are transcribed. LPJT itself is not implemented.
blocks:
  - table: III
    title: MNIST ↔ USPS
    same_run_as: wang2018-meda/3
    trials: 1
    marks:
      - kind: second-hand
        text: The figures are copies of JDA's and TJM's own, to two decimals.
