# The figures are from jindongwang/transferlearning at f951df1, code/traditional/pyEasyTL/results.txt.
citation: Wang et al. 2019
subject: EasyTL
column: easytl
order: 23
bibtex: |-
  @inproceedings{wang2019easy,
    author = {Wang, Jindong and Chen, Yiqiang and Yu, Han and Huang, Meiyu and Yang, Qiang},
    title = {Easy Transfer Learning by Exploiting Intra-domain Structures},
    booktitle = {IEEE International Conference on Multimedia and Expo},
    year = {2019},
  }
caveats:
  - The EasyTL paper has no table of SURF features.
blocks:
  - table: log
    title: SURF
    same_run_as: wang2018-meda/2
    trials: 1
    marks:
      - kind: second-hand
        text: The figures are the log of the Python port in the authors' repository.
