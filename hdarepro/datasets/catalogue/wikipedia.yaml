about: >-
  2,866 articles in 10 categories, each as an image and as a text. Each domain has half of each
  class, so that no article is in both.
credit: Rasiwasia et al. 2010
classes:
  {1: art, 2: biology, 3: geography, 4: history, 5: literature, 6: media, 7: music, 8: royalty,
   9: sport, 10: warfare}

features:
  image:
    first: {layout: wikipedia, path: wikipedia/raw_features.mat, x: I, half: first}
    second: {layout: wikipedia, path: wikipedia/raw_features.mat, x: I, half: second}
  text:
    first: {layout: wikipedia, path: wikipedia/raw_features.mat, x: T, half: first}
    second: {layout: wikipedia, path: wikipedia/raw_features.mat, x: T, half: second}

bibtex: |
  @inproceedings{rasiwasia2010new,
    author = {Rasiwasia, Nikhil and Costa Pereira, Jose and Coviello, Emanuele and Doyle, Gabriel
      and Lanckriet, Gert R. G. and Levy, Roger and Vasconcelos, Nuno},
    title = {A New Approach to Cross-Modal Multimedia Retrieval},
    booktitle = {ACM International Conference on Multimedia},
    pages = {251--260},
    year = {2010},
  }

files:
  wikipedia/categories.list:
    sha256: 4929f3ee00e9de9ffe11f9ab18fc8919b0f6182cc801309409df2f2d05e2b0f5
    urls:
      - https://raw.githubusercontent.com/emanuetre/crossmodal/40db7f5338a150ef8feff2787f4bb8b3df809355/wikipedia_info/categories.list
  wikipedia/raw_features.mat:
    sha256: ca628f765a69575e168ab29eb97f5ade12fadf47b31de1328c7ff631c7f225ae
    urls:
      - https://raw.githubusercontent.com/emanuetre/crossmodal/40db7f5338a150ef8feff2787f4bb8b3df809355/wikipedia_info/raw_features.mat
  wikipedia/trainset_txt_img_cat.list:
    sha256: 30c1ba8afbe90da5986de9b12496b6dd2e4680d3876b79ab7aae2e437d5819a3
    urls:
      - https://raw.githubusercontent.com/emanuetre/crossmodal/40db7f5338a150ef8feff2787f4bb8b3df809355/wikipedia_info/trainset_txt_img_cat.list
  wikipedia/testset_txt_img_cat.list:
    sha256: ec3123ee31cc89dd95fbeb23eb73b2ecfd1d8909bba863723471aad99408c1eb
    urls:
      - https://raw.githubusercontent.com/emanuetre/crossmodal/40db7f5338a150ef8feff2787f4bb8b3df809355/wikipedia_info/testset_txt_img_cat.list
