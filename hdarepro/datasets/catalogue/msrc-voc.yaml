about: Photographs of 6 kinds of object, in uneven numbers, from MSRC and PASCAL VOC 2007.
credit: Long et al. 2014

features:
  sift:
    msrc: {path: msrc-voc/MSRC_vs_VOC.mat, x: X_src, y: Y_src}
    voc: {path: msrc-voc/MSRC_vs_VOC.mat, x: X_tar, y: Y_tar}

bibtex: |
  @inproceedings{long2014transfer,
    author = {Mingsheng Long and Jianmin Wang and Guiguang Ding and Jiaguang Sun and Philip S.
      Yu},
    title = {Transfer Joint Matching for Unsupervised Domain Adaptation},
    booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
    year = {2014},
  }

files:
  msrc-voc/MSRC_vs_VOC.mat:
    sha256: 894d241f15d1b10e847ec23e32cfa98c20bac01ad2d3b0767983923d8a7dfd81
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/MSRC-VOC2007/MSRC_vs_VOC.mat
