about: >-
  News on two topics, such as organisations against people. Each pair of topics has a vocabulary
  of its own, and two domains, _a and _b, which are the only ones that make a task together.
credit: Lewis; Dai et al. 2007

features:
  tfidf:
    orgs_people_a: {path: reuters21578/org_vs_people_1.mat, x: Xs, y: Ys}
    orgs_people_b: {path: reuters21578/org_vs_people_1.mat, x: Xt, y: Yt}
    orgs_places_a: {path: reuters21578/org_vs_place_1.mat, x: Xs, y: Ys}
    orgs_places_b: {path: reuters21578/org_vs_place_1.mat, x: Xt, y: Yt}
    people_places_a: {path: reuters21578/people_vs_place_1.mat, x: Xs, y: Ys}
    people_places_b: {path: reuters21578/people_vs_place_1.mat, x: Xt, y: Yt}

bibtex: |
  @misc{lewis-reuters21578,
    author = {David D. Lewis},
    title = {{Reuters-21578} Text Categorization Test Collection},
    year = {1997},
  }
  @inproceedings{dai2007coclustering,
    author = {Wenyuan Dai and Gui-Rong Xue and Qiang Yang and Yong Yu},
    title = {Co-clustering Based Classification for Out-of-domain Documents},
    booktitle = {ACM SIGKDD International Conference on Knowledge Discovery and Data Mining},
    pages = {210--219},
    year = {2007},
  }

files:
  reuters21578/org_vs_people_1.mat:
    sha256: b1b15606db6587bfc29865823a56f0488f74d6cbf38c661afab963a9a81a9f6b
    urls:
      - https://raw.githubusercontent.com/ChristophRaab/nso/686490ad64ddd8f1d020f6178f95764b0b8e92ca/data/Reuters/org_vs_people_1.mat
  reuters21578/org_vs_place_1.mat:
    sha256: 6be2c7ef1823bda2c1d6b19b0f5ff8248b2a704542e943085626ec104e85420a
    urls:
      - https://raw.githubusercontent.com/ChristophRaab/nso/686490ad64ddd8f1d020f6178f95764b0b8e92ca/data/Reuters/org_vs_place_1.mat
  reuters21578/people_vs_place_1.mat:
    sha256: a518f905101a170e22f1550fa52d5f182c3dd533281ac515b59d04a25c9f181a
    urls:
      - https://raw.githubusercontent.com/ChristophRaab/nso/686490ad64ddd8f1d020f6178f95764b0b8e92ca/data/Reuters/people_vs_place_1.mat
