about: Web search results and Caltech-256 photographs of the same objects.
credit: Bergamo and Torresani 2010
page: https://vlg.cs.dartmouth.edu/projects/domainadapt

features:
  classemes:
    bing:
      path: bing-caltech/bing.mat
      samples: columns
      x: fstar
      y: tr_label
      target_x: fstar_test
      target_y: te_label
    caltech:
      path: bing-caltech/caltech.mat
      samples: columns
      x: fstar
      y: tr_label
      target_x: fstar_test
      target_y: te_label

bibtex: |
  @inproceedings{bergamo2010exploiting,
    author = {Alessandro Bergamo and Lorenzo Torresani},
    title = {Exploiting Weakly-Labeled Web Images to Improve Object Classification: A Domain
      Adaptation Approach},
    booktitle = {Advances in Neural Information Processing Systems},
    year = {2010},
  }
