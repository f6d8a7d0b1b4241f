"""The BibTeX entries of the two papers that several methods cite."""

YAN_2017 = """\
@inproceedings{yan2017learning,
  author = {Yan, Yuguang and Li, Wen and Ng, Michael and Tan, Mingkui and Wu, Hanrui and Min,
    Huaqing and Wu, Qingyao},
  title = {Learning Discriminative Correlation Subspace for Heterogeneous Domain Adaptation},
  booktitle = {International Joint Conference on Artificial Intelligence},
  year = {2017},
}"""

FERNANDO_2015 = """\
@article{fernando2015joint,
  author = {Fernando, Basura and Tommasi, Tatiana and Tuytelaars, Tinne},
  title = {Joint Cross-Domain Classification and Subspace Learning for Unsupervised Adaptation},
  journal = {Pattern Recognition Letters},
  volume = {65},
  pages = {60--66},
  year = {2015},
  doi = {10.1016/j.patrec.2015.07.009},
}"""
