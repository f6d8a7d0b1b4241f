about: 20 objects on a turntable, seen from two ranges of angles, at 32 x 32 pixels.
credit: Nene, Nayar and Murase 1996; Long et al. 2013

features:
  pixels:
    coil1: {path: coil20/COIL_1.mat, x: X_src, y: Y_src, samples: columns}
    coil2: {path: coil20/COIL_1.mat, x: X_tar, y: Y_tar, samples: columns}

bibtex: |
  @techreport{nene1996columbia,
    author = {Sameer A. Nene and Shree K. Nayar and Hiroshi Murase},
    title = {{Columbia Object Image Library (COIL-20)}},
    institution = {Columbia University},
    year = {1996},
  }
  @inproceedings{long2013transfer,
    author = {Mingsheng Long and Jianmin Wang and Guiguang Ding and Jiaguang Sun and Philip S.
      Yu},
    title = {Transfer Feature Learning with Joint Distribution Adaptation},
    booktitle = {IEEE International Conference on Computer Vision},
    year = {2013},
  }

files:
  coil20/COIL_1.mat:
    sha256: 5001c5bcef8d95217d66a08bdccbcaae2bc8cd3142540ed4ec38ca0796342534
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/COL20/COIL_1.mat
