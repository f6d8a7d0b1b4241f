about: >-
  Photographs of 10 kinds of office object, from a shop, from Caltech-256 and from two cameras.
credit: >-
  Saenko et al. 2010; Griffin et al. 2007; Gong et al. 2012; Donahue et al. 2014. Splits: Hoffman
  et al. 2013; Wang and Breckon 2022. decaf6-sample: Tsai et al. 2016. googlenet:
  ZhangJUJU/OfficeCaltechDomainAdaptation. inception-resnet: Zhang and Davison 2019
classes:
  {1: backpack, 2: bike, 3: calculator, 4: headphones, 5: keyboard, 6: laptop, 7: monitor, 8: mouse,
   9: mug, 10: projector}

features:
  surf:
    amazon: {path: office-caltech10/amazon_SURF_L10.mat, x: fts, y: labels}
    caltech: {path: office-caltech10/Caltech10_SURF_L10.mat, x: fts, y: labels}
    dslr: {path: office-caltech10/dslr_SURF_L10.mat, x: fts, y: labels}
    webcam: {path: office-caltech10/webcam_SURF_L10.mat, x: fts, y: labels}
  decaf6:
    amazon: {path: office-caltech10/amazon_decaf.mat, x: feas, y: labels}
    caltech: {path: office-caltech10/caltech_decaf.mat, x: feas, y: labels}
    dslr: {path: office-caltech10/dslr_decaf.mat, x: feas, y: labels}
    webcam: {path: office-caltech10/webcam_decaf.mat, x: feas, y: labels}
  decaf6-sample:
    amazon:
      path: office-caltech10/amazon_DeCAF_dslr_SURF.mat
      x: S
      y: S_Label
      distinct_as_target: true  # two rows are duplicated
  googlenet:  # the rows are in another order than those of the other types
    amazon: {path: office-caltech10/googlenet/amazon.mat, x: fts, y: labels}
    caltech: {path: office-caltech10/googlenet/caltech10.mat, x: fts, y: labels}
    dslr: {path: office-caltech10/googlenet/dslr.mat, x: fts, y: labels}
    webcam: {path: office-caltech10/googlenet/webcam.mat, x: fts, y: labels}
  inception-resnet:  # their own labels are a MATLAB categorical, which only MATLAB reads
    amazon:
      path: office-caltech10/inception-resnet/amazon_inceptionresnet.mat
      x: features
      label_file: office-caltech10/amazon_SURF_L10.mat
      y: labels
    caltech:
      path: office-caltech10/inception-resnet/caltech_inceptionresnet.mat
      x: features
      label_file: office-caltech10/Caltech10_SURF_L10.mat
      y: labels
    dslr:
      path: office-caltech10/inception-resnet/dslr_inceptionresnet.mat
      x: features
      label_file: office-caltech10/dslr_SURF_L10.mat
      y: labels
    webcam:
      path: office-caltech10/inception-resnet/webcam_inceptionresnet.mat
      x: features
      label_file: office-caltech10/webcam_SURF_L10.mat
      y: labels

bibtex: |
  @inproceedings{saenko2010adapting,
    author = {Kate Saenko and Brian Kulis and Mario Fritz and Trevor Darrell},
    title = {Adapting Visual Category Models to New Domains},
    booktitle = {European Conference on Computer Vision},
    pages = {213--226},
    year = {2010},
  }
  @techreport{griffin2007caltech,
    author = {Gregory Griffin and Alex Holub and Pietro Perona},
    title = {Caltech-256 Object Category Dataset},
    institution = {California Institute of Technology},
    year = {2007},
  }
  @inproceedings{gong2012geodesic,
    author = {Boqing Gong and Yuan Shi and Fei Sha and Kristen Grauman},
    title = {Geodesic Flow Kernel for Unsupervised Domain Adaptation},
    booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
    year = {2012},
  }
  @inproceedings{donahue2014decaf,
    author = {Jeff Donahue and Yangqing Jia and Oriol Vinyals and Judy Hoffman and Ning Zhang and
      Eric Tzeng and Trevor Darrell},
    title = {{DeCAF}: A Deep Convolutional Activation Feature for Generic Visual Recognition},
    booktitle = {International Conference on Machine Learning},
    pages = {647--655},
    year = {2014},
  }
  @inproceedings{hoffman2013efficient,
    author = {Judy Hoffman and Erik Rodner and Jeff Donahue and Trevor Darrell and Kate Saenko},
    title = {Efficient Learning of Domain-invariant Image Representations},
    booktitle = {International Conference on Learning Representations},
    year = {2013},
  }
  @inproceedings{tsai2016learning,
    author = {Yao-Hung Hubert Tsai and Yi-Ren Yeh and Yu-Chiang Frank Wang},
    title = {Learning Cross-Domain Landmarks for Heterogeneous Domain Adaptation},
    booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
    pages = {5081--5090},
    year = {2016},
  }
  @misc{zhang2019modified,
    author = {Youshan Zhang and Brian D. Davison},
    title = {Modified Distribution Alignment for Domain Adaptation with Pre-trained {Inception
      ResNet}},
    howpublished = {arXiv},
    year = {2019},
  }
  @article{wang2022cross,
    author = {Wang, Qian and Breckon, Toby P.},
    title = {Cross-Domain Structure Preserving Projection for Heterogeneous Domain Adaptation},
    journal = {Pattern Recognition},
    volume = {123},
    pages = {108362},
    year = {2022},
  }

cited_only_for:
  donahue2014decaf: [decaf6, decaf6-sample]
  tsai2016learning: [decaf6-sample]
  zhang2019modified: [inception-resnet]
  hoffman2013efficient: [hoffman2013, hoffman2013-target]
  wang2022cross: [wang2022]

files:
  office-caltech10/amazon_SURF_L10.mat:
    sha256: df32548b994e18d364c99e1f317e1fae100597259f0423a41b90f4f68187bb1f
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/amazon_SURF_L10.mat
  office-caltech10/Caltech10_SURF_L10.mat:
    sha256: 4f9334c8ced489d5054de97a5fd51a61f017f3bcd1f38c9a85c6d78cb9d7bda5
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/Caltech10_SURF_L10.mat
  office-caltech10/dslr_SURF_L10.mat:
    sha256: 44d673c68e1d07b837893aa74dba3b986e4a6cc3fd66f0dd357683bdef059216
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/dslr_SURF_L10.mat
  office-caltech10/webcam_SURF_L10.mat:
    sha256: a6a9c78b4b7181dfbb58bcfd351d4ebd737f171c31247b8884948aa156d3f700
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/webcam_SURF_L10.mat
  office-caltech10/amazon_decaf.mat:
    git_blob_sha1: 79a03a3befed86b5c02b8796a9054e7f9fd07af8
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/amazon_decaf.mat
      - https://raw.githubusercontent.com/ChristophRaab/nso/686490ad64ddd8f1d020f6178f95764b0b8e92ca/data/OfficeCaltech/Decaf/amazon_decaf.mat
      - https://raw.githubusercontent.com/yuntaodu/CDEM/dffff61511c39b7315cc995798318c2fd60afa14/data/Office10_decaf6/amazon.mat
      - https://raw.githubusercontent.com/jtahmores/LSA/4698659aa7cd5efbf8c9355f174f05cb87c73b2b/datasets/Office-Caltech-decaf6/amazon.mat
  office-caltech10/caltech_decaf.mat:
    git_blob_sha1: 0cbd7bfef812fc7d8275f1874eac53d6e703e27e
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/caltech_decaf.mat
      - https://raw.githubusercontent.com/ChristophRaab/nso/686490ad64ddd8f1d020f6178f95764b0b8e92ca/data/OfficeCaltech/Decaf/caltech_decaf.mat
      - https://raw.githubusercontent.com/yuntaodu/CDEM/dffff61511c39b7315cc995798318c2fd60afa14/data/Office10_decaf6/caltech.mat
      - https://raw.githubusercontent.com/jtahmores/LSA/4698659aa7cd5efbf8c9355f174f05cb87c73b2b/datasets/Office-Caltech-decaf6/caltech.mat
  office-caltech10/dslr_decaf.mat:
    sha256: 42443f5e82e98cbe6304cacdba905e24c8430ed977b3d6b7b279f088b76e108f
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/dslr_decaf.mat
  office-caltech10/webcam_decaf.mat:
    sha256: e42207580fb1fadd3adba2504e1d8cff9620f464fca7536f9d7093f84c1459a3
    urls:
      - https://raw.githubusercontent.com/LeiTian-qj/CMMS/1c7c45b858bd400b25c132d178c8e2f603074afc/data/Office-Caltech10/webcam_decaf.mat
  office-caltech10/amazon_DeCAF_dslr_SURF.mat:
    sha256: 7214bef6ac0d6eb85dee86b512088e6902d32b5fa7ea192f932fa757ea0cb2d1
    urls:
      - https://raw.githubusercontent.com/yaohungt/Cross-Domain-Landmarks-Selection-CDLS-/135d16980d38cecc82fd537727f3bbb9919fdc6b/data/amazon_DeCAF_dslr_SURF.mat
  office-caltech10/splits/SameCategory_amazon-caltech_20RandomTrials_10Categories.mat:
    sha256: f590fa2d221f5cac87c6e8aa0e5d3bd47935adb4a57da690f713e9eea7a798f4
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_amazon-caltech_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_amazon-dslr_20RandomTrials_10Categories.mat:
    sha256: 695dce0bc9916ca11d335d585dbfe06cb2f90f6f2d6902c9299926ca17f59a36
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_amazon-dslr_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_amazon-webcam_20RandomTrials_10Categories.mat:
    sha256: df7262cba677c072b7b75cee3fce1801a7c473cd5cdd59bd02f6c84f76e24d99
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_amazon-webcam_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_caltech-amazon_20RandomTrials_10Categories.mat:
    sha256: d1cc45576e5cc002a15c606bdd10aa3f2bf51f932aabfc9f02306eab384bcb88
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_caltech-amazon_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_caltech-dslr_20RandomTrials_10Categories.mat:
    sha256: e0cb33f24a7b33c0241a6f96e430e7a394b85bee0469aab54f09caec43db435f
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_caltech-dslr_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_caltech-webcam_20RandomTrials_10Categories.mat:
    sha256: 4e1aab9f29b60021c53dc66b0f168a06ad4de0df1945a02ed092f2738b80a719
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_caltech-webcam_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_dslr-amazon_20RandomTrials_10Categories.mat:
    sha256: 045df06cda6b9e80009e0cc97996fc36f638544feb1c06cfdbf648b198ce0212
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_dslr-amazon_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_dslr-caltech_20RandomTrials_10Categories.mat:
    sha256: 6dae6b1be9e919db827b2e464c46af82cadf5bbfd924de955800b7fab31611b2
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_dslr-caltech_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_dslr-webcam_20RandomTrials_10Categories.mat:
    sha256: c0f4c6adae5fa73bef2c82d1352aeb28c459593c69d864196577d9f41320fa29
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_dslr-webcam_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_webcam-amazon_20RandomTrials_10Categories.mat:
    sha256: d7baf91c1847c0563be5432fcff3434cf257c1616b4b49d00767ddee77f07dba
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_webcam-amazon_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_webcam-caltech_20RandomTrials_10Categories.mat:
    sha256: 995142da1f0b4d011ced76c5419e429c56bfee86d7542bd1e600741ae3ee9f48
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_webcam-caltech_20RandomTrials_10Categories.mat
  office-caltech10/splits/SameCategory_webcam-dslr_20RandomTrials_10Categories.mat:
    sha256: 0c26db13cd74be9766ef7e9c480eb210dd7e3a1281e37556db88939e2e8e7f10
    urls:
      - https://raw.githubusercontent.com/jhoffman/MaxMarginDomainTransforms/73fed23388ea8c0794976cf0d5f908637502ca1a/DataSplitsOfficeCaltech/SameCategory_webcam-dslr_20RandomTrials_10Categories.mat
  office-caltech10/splits/office10-dataSplits.mat:
    sha256: 119f39d1a32db9b5f2bd094e4db293a33c130012f97ecf71bc8bed34e71b58ec
    urls:
      - https://raw.githubusercontent.com/hellowangqian/cdspp-hda/e0af5aa00812a8b00cdb0b974ecf5a581da67755/data/dataSplit/office10-dataSplits.mat
  office-caltech10/googlenet/amazon.mat:
    sha256: bae9ee6e8f7ca305120dd970f2c90471f4ef8dda4cb2ad2404c38bb26cb56ba9
    urls:
      - https://raw.githubusercontent.com/PythonOT/COOT/a0356c8121b061d4762aece64936364b9e64d6dd/data/features/GoogleNet1024/amazon.mat
  office-caltech10/googlenet/caltech10.mat:
    git_blob_sha1: f8eb6b94566de430442d46cae309e3a4c7608b5e
    urls:
      - https://raw.githubusercontent.com/PythonOT/COOT/a0356c8121b061d4762aece64936364b9e64d6dd/data/features/GoogleNet1024/caltech10.mat
  office-caltech10/googlenet/dslr.mat:
    sha256: 5f7c6211581f846b7b5534429fb62bfb7e490e88aacfc8bee97eb0b0224dbd89
    urls:
      - https://raw.githubusercontent.com/PythonOT/COOT/a0356c8121b061d4762aece64936364b9e64d6dd/data/features/GoogleNet1024/dslr.mat
  office-caltech10/googlenet/webcam.mat:
    sha256: 57774bbdf97433b5fb5a6333e302f077444c069537138b60ef417f48ee65d296
    urls:
      - https://raw.githubusercontent.com/PythonOT/COOT/a0356c8121b061d4762aece64936364b9e64d6dd/data/features/GoogleNet1024/webcam.mat
  office-caltech10/inception-resnet/amazon_inceptionresnet.mat:
    sha256: 5359afbc2ed6fa5a8d29f168751beb8c354a7c5aaf5792d09b8469c5fc18da93
    urls:
      - https://raw.githubusercontent.com/heaventian93/MDAIR/fcc27e114a86e52c159403b56e476dc039eb72ff/Office_caltech_10/amazon_inceptionresnet.mat
  office-caltech10/inception-resnet/caltech_inceptionresnet.mat:
    sha256: 4e8ff3cf5e927c0291154db813e38dc1d2a5773a676337ff0276049f36f03169
    urls:
      - https://raw.githubusercontent.com/heaventian93/MDAIR/fcc27e114a86e52c159403b56e476dc039eb72ff/Office_caltech_10/caltech_inceptionresnet.mat
  office-caltech10/inception-resnet/dslr_inceptionresnet.mat:
    sha256: b3b1461c07ba0e590093bac3e510ccf75c29ff91847f66a9374eb36f6b71f5ac
    urls:
      - https://raw.githubusercontent.com/heaventian93/MDAIR/fcc27e114a86e52c159403b56e476dc039eb72ff/Office_caltech_10/dslr_inceptionresnet.mat
  office-caltech10/inception-resnet/webcam_inceptionresnet.mat:
    sha256: 5980b5569a2ff38467660488836e270e03191649d9eb8c4f65c8f0560bb80082
    urls:
      - https://raw.githubusercontent.com/heaventian93/MDAIR/fcc27e114a86e52c159403b56e476dc039eb72ff/Office_caltech_10/webcam_inceptionresnet.mat
