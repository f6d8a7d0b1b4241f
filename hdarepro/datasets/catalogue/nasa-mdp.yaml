about: Software modules of four projects, faulty or not. The projects' columns partly overlap.
credit: NASA Metrics Data Program, as cleaned by Shepperd, Song, Sun and Mair 2013

features:
  metrics:
    kc1: {path: tables/nasa/KC1.arff, label: Defective}
    mc2: {path: tables/nasa/MC2.arff, label: Defective}
    pc3: {path: tables/nasa/PC3.arff, label: Defective}
    pc4: {path: tables/nasa/PC4.arff, label: Defective}

bibtex: |
  @article{shepperd2013data,
    author = {Martin Shepperd and Qinbao Song and Zhongbin Sun and Carolyn Mair},
    title = {Data Quality: Some Comments on the {NASA} Software Defect Datasets},
    journal = {IEEE Transactions on Software Engineering},
    volume = {39},
    number = {9},
    pages = {1208--1215},
    year = {2013},
  }

files:
  tables/nasa/KC1.arff:
    sha256: 5cea7a3e02ff9954a74b3ef29ad895afaacff82a8c9cf63c8b90023d497a4ca8
    urls:
      - https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/CleanedData/MDP/D%27%27/KC1.arff
  tables/nasa/PC4.arff:
    sha256: 4a55be821b0198c60caabf5b88e8c7e5254bb58be7fe4f097c9d2d2ee15c4f87
    urls:
      - https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/CleanedData/MDP/D%27%27/PC4.arff
  tables/nasa/PC3.arff:
    sha256: 71e058433f948fe331326d2d179472b7176115aa27d256657f60ad130160fe48
    urls:
      - https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/CleanedData/MDP/D%27%27/PC3.arff
  tables/nasa/MC2.arff:
    sha256: 6e837f0e08f3e795f48be7d0a7ef802157a2ccb0ff08d8bacd8b567d438f4479
    urls:
      - https://raw.githubusercontent.com/klainfo/NASADefectDataset/9a25ad697a4f3177ea541392e9ed21005d5f7aa1/CleanedData/MDP/D%27%27/MC2.arff
