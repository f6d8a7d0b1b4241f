about: Two halves of one set of handwritten digits. For trying the tool; no benchmark.
credit: Alpaydin and Kaynak 1998 (ships with scikit-learn)

features:
  pixels:
    first: {layout: digits, x: pixels, rows: [1, 899]}
    second: {layout: digits, x: pixels, rows: [900, 1797]}
  profiles:
    first: {layout: digits, x: profiles, rows: [1, 899]}
    second: {layout: digits, x: profiles, rows: [900, 1797]}

bibtex: |
  @misc{alpaydin1998optical,
    author = {E. Alpaydin and C. Kaynak},
    title = {Optical Recognition of Handwritten Digits},
    howpublished = {UCI Machine Learning Repository},
    year = {1998},
  }
