about: Positive and negative reviews of four kinds of product.
credit: Blitzer, Dredze and Pereira 2007

features:
  words:
    books: {path: amazon-reviews/books_400.mat, x: fts, y: labels}
    dvd: {path: amazon-reviews/dvd_400.mat, x: fts, y: labels}
    electronics: {path: amazon-reviews/elec_400.mat, x: fts, y: labels}
    kitchen: {path: amazon-reviews/kitchen_400.mat, x: fts, y: labels}

bibtex: |
  @inproceedings{blitzer2007biographies,
    author = {John Blitzer and Mark Dredze and Fernando Pereira},
    title = {Biographies, {Bollywood}, Boom-boxes and Blenders: Domain Adaptation for Sentiment
      Classification},
    booktitle = {Annual Meeting of the Association for Computational Linguistics},
    year = {2007},
  }

files:
  amazon-reviews/books_400.mat:
    sha256: 7a53b54f0c0e81e7ee4774d762a927399cede9a802a2409732ba00cc1c23a17a
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/amazon_review/books_400.mat
  amazon-reviews/dvd_400.mat:
    sha256: 13a71d399f9c7ae57064952979c830455057ffd0a8da73f2c9075338d64d98ce
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/amazon_review/dvd_400.mat
  amazon-reviews/elec_400.mat:
    sha256: f1dd6e01c1eed956d3abe6493a6bb5efc95e6585b8b9b2d856c0c07e12893a35
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/amazon_review/elec_400.mat
  amazon-reviews/kitchen_400.mat:
    sha256: b1f4e5ddfbd7b37ad2638fccbf83bd8558abf63b3e8d69a9d5bca77b1a49fed5
    urls:
      - https://raw.githubusercontent.com/caokangx/MK-MMCD-MEDA/61bc949ec59a3b030476a04bb1dd647a1990eeca/data/amazon_review/kitchen_400.mat
