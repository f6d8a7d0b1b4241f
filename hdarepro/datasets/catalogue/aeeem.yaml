about: Java classes of three Eclipse projects, buggy or clean, with the same 61 metrics.
credit: D'Ambros, Lanza and Robbes 2010

features:
  metrics:
    eq: {path: tables/aeeem/EQ.arff, label: class}
    jdt: {path: tables/aeeem/JDT.arff, label: class}
    pde: {path: tables/aeeem/PDE.arff, label: class}

bibtex: |
  @inproceedings{dambros2010extensive,
    author = {Marco D'Ambros and Michele Lanza and Romain Robbes},
    title = {An Extensive Comparison of Bug Prediction Approaches},
    booktitle = {IEEE Working Conference on Mining Software Repositories},
    pages = {31--41},
    year = {2010},
  }

files:
  tables/aeeem/EQ.arff:
    sha256: 38dccc58bd6f95b647b188ee1413db3be441725490d1d5642d09430e429f2468
    urls:
      - https://raw.githubusercontent.com/bharlow058/AEEEM-and-other-SDP-datasets/cf7b8620da5d25ad14cf20fcecbcfb371e163bbd/dataset/AEEEM/EQ.arff
  tables/aeeem/JDT.arff:
    sha256: ffc7a430889d1c228b09715caa9404122147aa3c04db533742f75085a4cf0094
    urls:
      - https://raw.githubusercontent.com/bharlow058/AEEEM-and-other-SDP-datasets/cf7b8620da5d25ad14cf20fcecbcfb371e163bbd/dataset/AEEEM/JDT.arff
  tables/aeeem/PDE.arff:
    sha256: bbf2099035abe0c2003c631f1f54a61d778d1527cae707f1736128a608d65183
    urls:
      - https://raw.githubusercontent.com/bharlow058/AEEEM-and-other-SDP-datasets/cf7b8620da5d25ad14cf20fcecbcfb371e163bbd/dataset/AEEEM/PDE.arff
