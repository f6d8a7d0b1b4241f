about: >-
  Census rows with categories and gaps, and whether the income is above $50,000. Pair men with
  women, or private with government: domains of different pairs hold the same people.
credit: Becker and Kohavi 1996 (UCI Machine Learning Repository)

features:
  census:
    men: {layout: adult, path: tables/adult/adult-train.csv, where: {sex: Male}}
    women: {layout: adult, path: tables/adult/adult-train.csv, where: {sex: Female}}
    private: {layout: adult, path: tables/adult/adult-train.csv, where: {workclass: Private}}
    government:
      layout: adult
      path: tables/adult/adult-train.csv
      where: {workclass: [Federal-gov, State-gov, Local-gov]}

bibtex: |
  @misc{becker1996adult,
    author = {Barry Becker and Ronny Kohavi},
    title = {Adult},
    howpublished = {UCI Machine Learning Repository},
    year = {1996},
  }

files:
  tables/adult/adult-train.csv:
    sha256: 5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d
    urls:
      - https://raw.githubusercontent.com/jbrownlee/Datasets/d20fcb6402ae34e653d4513b00f39257bb37ed7f/adult-train.csv
