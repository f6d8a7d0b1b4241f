about: Patients of four hospitals, with 13 findings and many gaps. Class 1 has heart disease.
credit: Janosi, Steinbrunn, Pfisterer and Detrano 1988 (UCI Machine Learning Repository)

features:
  findings:
    cleveland: {path: tables/heart/processed.cleveland.data, format: csv, header: false, label: 14, threshold: 0}
    hungarian: {path: tables/heart/processed.hungarian.data, format: csv, label: target, threshold: 0}
    switzerland: {path: tables/heart/processed.switzerland.data, format: csv, label: target, threshold: 0}
    va: {path: tables/heart/processed.va.data, format: csv, label: target, threshold: 0}

classes: {0: healthy, 1: ill}

bibtex: |
  @misc{janosi1988heart,
    author = {Andras Janosi and William Steinbrunn and Matthias Pfisterer and Robert Detrano},
    title = {Heart Disease},
    howpublished = {UCI Machine Learning Repository},
    year = {1988},
  }

files:
  tables/heart/processed.cleveland.data:
    sha256: a74b7efa387bc9d108d7d0115d831fe9b414b29ae7124f331b622b4efa0427c8
    urls:
      - https://raw.githubusercontent.com/potatochip/meatball_stats/76d3fce7a61884ac5b67b4c8c933b701d8a0240c/processed.cleveland.data
  tables/heart/processed.hungarian.data:
    sha256: 183e4b66fce61f2a390ca4358146400696605c1f689246b153dc1a4b2138e205
    urls:
      - https://raw.githubusercontent.com/GaTech-CS7641-A-Fall2020-Team7/public-dataset/15c2f124f1d557fb4853d19cf4e945014445c66a/processed.hungarian.data
  tables/heart/processed.switzerland.data:
    sha256: 089073c028523f8a0cf144c5753c0969ee21cb8fc49af1ef19ad80ad350bde76
    urls:
      - https://raw.githubusercontent.com/GaTech-CS7641-A-Fall2020-Team7/public-dataset/15c2f124f1d557fb4853d19cf4e945014445c66a/processed.switzerland.data
  tables/heart/processed.va.data:
    sha256: b70e3526db7bae8d81754427134e5fb8314e2535ed8918ecd920182f69dc1c4c
    urls:
      - https://raw.githubusercontent.com/GaTech-CS7641-A-Fall2020-Team7/public-dataset/15c2f124f1d557fb4853d19cf4e945014445c66a/processed.va.data
