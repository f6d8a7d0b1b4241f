about: Handwritten digits from two collections, at 16 x 16 pixels.
credit: LeCun et al. 1998; Hull 1994; Long et al. 2013
classes: {1: '0', 2: '1', 3: '2', 4: '3', 5: '4', 6: '5', 7: '6', 8: '7', 9: '8', 10: '9'}

features:
  pixels:
    mnist: {path: mnist-usps/MNIST_vs_USPS.mat, x: X_src, y: Y_src, samples: columns}
    usps: {path: mnist-usps/MNIST_vs_USPS.mat, x: X_tar, y: Y_tar, samples: columns}

bibtex: |
  @article{lecun1998gradient,
    author = {Yann LeCun and L{\'e}on Bottou and Yoshua Bengio and Patrick Haffner},
    title = {Gradient-Based Learning Applied to Document Recognition},
    journal = {Proceedings of the IEEE},
    volume = {86},
    number = {11},
    pages = {2278--2324},
    year = {1998},
  }
  @article{hull1994database,
    author = {J. J. Hull},
    title = {A Database for Handwritten Text Recognition Research},
    journal = {IEEE Transactions on Pattern Analysis and Machine Intelligence},
    volume = {16},
    number = {5},
    pages = {550--554},
    year = {1994},
  }
  @inproceedings{long2013transfer,
    author = {Mingsheng Long and Jianmin Wang and Guiguang Ding and Jiaguang Sun and Philip S.
      Yu},
    title = {Transfer Feature Learning with Joint Distribution Adaptation},
    booktitle = {IEEE International Conference on Computer Vision},
    year = {2013},
  }

files:
  mnist-usps/MNIST_vs_USPS.mat:
    sha256: 2b87e5a793e77826417e6c483e0850d6666c9746717bce2561db43f3f30efd4d
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/MNIST_vs_USPS.mat
