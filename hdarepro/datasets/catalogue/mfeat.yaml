about: >-
  2,000 handwritten digits in six kinds of feature. Each domain has half of each class, so that no
  digit is in both.
credit: van Breukelen et al. 1998 (UCI Machine Learning Repository)

features:
  fou:  # Fourier coefficients
    first: {path: mfeat/mfeat-fou.csv, header: true, label: 77, half: first}
    second: {path: mfeat/mfeat-fou.csv, header: true, label: 77, half: second}
  fac:  # profile correlations
    first: {path: mfeat/mfeat-fac.csv, header: true, label: 217, half: first}
    second: {path: mfeat/mfeat-fac.csv, header: true, label: 217, half: second}
  kar:  # Karhunen-Loève coefficients
    first: {path: mfeat/mfeat-kar.csv, header: true, label: 65, half: first}
    second: {path: mfeat/mfeat-kar.csv, header: true, label: 65, half: second}
  pix:  # pixel averages
    first: {path: mfeat/mfeat-pix.csv, header: true, label: 241, half: first}
    second: {path: mfeat/mfeat-pix.csv, header: true, label: 241, half: second}
  zer:  # Zernike moments
    first: {path: mfeat/mfeat-zer.csv, header: true, label: 48, half: first}
    second: {path: mfeat/mfeat-zer.csv, header: true, label: 48, half: second}
  mor:  # morphological features
    first: {path: mfeat/mfeat-mor.csv, header: true, label: 7, half: first}
    second: {path: mfeat/mfeat-mor.csv, header: true, label: 7, half: second}

bibtex: |
  @article{breukelen1998handwritten,
    author = {M. van Breukelen and R. P. W. Duin and D. M. J. Tax and J. E. den Hartog},
    title = {Handwritten Digit Recognition by Combined Classifiers},
    journal = {Kybernetika},
    volume = {34},
    number = {4},
    pages = {381--386},
    year = {1998},
  }

files:
  mfeat/mfeat-fac.csv:
    sha256: fc9f88143a423f7cf9df6ce9a2afcdde23c1d4e3202e436e17447c09945da1ca
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-fac.csv
  mfeat/mfeat-fou.csv:
    sha256: b517f89501eff177b4daf897d8f7e8eb6a5b0e5671f740e57cc1d768f6b969b3
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-fou.csv
  mfeat/mfeat-kar.csv:
    sha256: 685544902516d302e92f84736cec34cb7268169b1f0dbba706dbd46dc76426df
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-kar.csv
  mfeat/mfeat-mor.csv:
    sha256: 44c5c8cc7a06b3540947729c55f95dabd8bfc4eb422ccfecad625e769c2a99e8
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-mor.csv
  mfeat/mfeat-pix.csv:
    sha256: 4aabd68ecf903736cabcaa1c8e4b32e62384c827ced972e540ac2580d1bd26bd
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-pix.csv
  mfeat/mfeat-zer.csv:
    sha256: 9d89df4f793790fc318e0a598eaa06cea0fd5f22734731e1c3e53fda0c108ea9
    urls:
      - https://raw.githubusercontent.com/mvlearn/mvlearn/003dccea563926fca5d957f5bbf39c1494acfe94/mvlearn/datasets/UCImultifeature/mfeat-zer.csv
