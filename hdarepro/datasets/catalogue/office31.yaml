about: >-
  Photographs of 31 kinds of office object, with a different SURF codebook in each domain.
credit: Saenko et al. 2010; Li et al. 2014

features:
  surf:
    amazon: {path: office31-shfa/data_amazon.mat, x: features, y: labels}
    dslr: {path: office31-shfa/data_dslr_600.mat, x: features, y: labels}

bibtex: |
  @inproceedings{saenko2010adapting,
    author = {Kate Saenko and Brian Kulis and Mario Fritz and Trevor Darrell},
    title = {Adapting Visual Category Models to New Domains},
    booktitle = {European Conference on Computer Vision},
    pages = {213--226},
    year = {2010},
  }
  @article{li2014learning,
    author = {Wen Li and Lixin Duan and Dong Xu and Ivor W. Tsang},
    title = {Learning with Augmented Features for Supervised and Semi-Supervised Heterogeneous
      Domain Adaptation},
    journal = {IEEE Transactions on Pattern Analysis and Machine Intelligence},
    volume = {36},
    number = {6},
    pages = {1134--1148},
    year = {2014},
  }

files:
  office31-shfa/data_amazon.mat:
    sha256: b5bbc48c9b1bddfbe88703d0ef4db8cfff8df1d2e51f815d96353307c842dca3
    urls:
      - https://raw.githubusercontent.com/wenli-vision/SHFA_release/087203059d1483c7f17b5aa5062da3407ace23ad/data/data_amazon.mat
  office31-shfa/data_dslr_600.mat:
    sha256: 035285def48c41ed43d3d893ea1560a07b72a3dd6ea2420459c0aa12380605d7
    urls:
      - https://raw.githubusercontent.com/wenli-vision/SHFA_release/087203059d1483c7f17b5aa5062da3407ace23ad/data/data_dslr_600.mat
  office31-shfa/rand_indices.mat:
    sha256: f440705a7d37c5f47e929da06410c50eadeb42008719b9040726b0fa060f0864
    urls:
      - https://raw.githubusercontent.com/wenli-vision/SHFA_release/087203059d1483c7f17b5aa5062da3407ace23ad/data/rand_indices.mat
