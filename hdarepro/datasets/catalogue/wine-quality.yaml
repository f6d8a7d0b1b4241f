about: Red and white wines, with 11 measurements. Their grades are merged into three classes.
credit: Cortez, Cerdeira, Almeida, Matos and Reis 2009 (UCI Machine Learning Repository)

features:
  chemistry:
    red: {path: tables/wine/winequality-red.csv, label: quality, relabel: {3: 5, 4: 5, 8: 7}}
    white: {path: tables/wine/winequality-white.csv, label: quality, relabel: {3: 5, 4: 5, 8: 7, 9: 7}}

classes: {5: 5 or less, 6: "6", 7: 7 or more}

bibtex: |
  @article{cortez2009modeling,
    author = {Paulo Cortez and Ant{\'o}nio Cerdeira and Fernando Almeida and Telmo Matos and Jos{\'e} Reis},
    title = {Modeling Wine Preferences by Data Mining from Physicochemical Properties},
    journal = {Decision Support Systems},
    volume = {47},
    number = {4},
    pages = {547--553},
    year = {2009},
  }

files:
  tables/wine/winequality-red.csv:
    sha256: 4a402cf041b025d4566d954c3b9ba8635a3a8a01e039005d97d6a710278cf05e
    urls:
      - https://raw.githubusercontent.com/zygmuntz/wine-quality/5896f43e4ef7f64ac83a8e85a93fcc03293c0347/winequality/winequality-red.csv
  tables/wine/winequality-white.csv:
    sha256: 76c3f809815c17c07212622f776311faeb31e87610d52c26d87d6e361b169836
    urls:
      - https://raw.githubusercontent.com/zygmuntz/wine-quality/5896f43e4ef7f64ac83a8e85a93fcc03293c0347/winequality/winequality-white.csv
