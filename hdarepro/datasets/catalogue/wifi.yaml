about: Signal strengths at 247 places in a building, in two periods.
credit: Yang, Pan and Zheng 2008; Xu et al. 2017 (scientific, non-commercial use only)

features:
  signal:
    period_a: {layout: wifi, path: wifi/wifi_icdm2007_tr_99.mat, x: src_X, y: src_labels}
    period_b: {layout: wifi, path: wifi/wifi_icdm2007_tr_99.mat, x: tar_test_X, y: tar_test_labels}

bibtex: |
  @article{yang2008estimating,
    author = {Qiang Yang and Sinno Jialin Pan and Vincent Wenchen Zheng},
    title = {Estimating Location Using {Wi-Fi}},
    journal = {IEEE Intelligent Systems},
    volume = {23},
    number = {1},
    pages = {8--13},
    year = {2008},
  }
  @article{xu2017unified,
    author = {Y. Xu and S. J. Pan and H. Xiong and Q. Wu and R. Luo and H. Min and H. Song},
    title = {A Unified Framework for Metric Transfer Learning},
    journal = {IEEE Transactions on Knowledge and Data Engineering},
    volume = {29},
    number = {6},
    pages = {1158--1171},
    year = {2017},
    doi = {10.1109/TKDE.2017.2669193},
  }

files:
  wifi/wifi_icdm2007_tr_99.mat:
    sha256: bb6dedae4f5e57f3ef5466db831f5f619b58f3b593847fe9dbbff696ef0d9ead
    urls:
      - https://raw.githubusercontent.com/xyh2016/Dataset/398f02930b1877cb48d2d24d294cdc066f1b32dd/WiFi%20dataset/wifi_icdm2007_tr_99.mat
