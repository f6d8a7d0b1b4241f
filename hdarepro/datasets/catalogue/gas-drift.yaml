about: Six gases, as measured by 16 drifting sensors. Five of the ten batches, in the order of time.
credit: Vergara et al. 2012; Rodriguez-Lujan et al. 2014 (UCI Machine Learning Repository; research use only)

features:
  sensors:
    batch1: {path: tables/gas/batch1.dat, format: libsvm, label_part: 1}
    batch2: {path: tables/gas/batch2.dat, format: libsvm, label_part: 1}
    batch3: {path: tables/gas/batch3.dat, format: libsvm, label_part: 1}
    batch6: {path: tables/gas/batch6.dat, format: libsvm, label_part: 1}
    batch8: {path: tables/gas/batch8.dat, format: libsvm, label_part: 1}

bibtex: |
  @article{vergara2012chemical,
    author = {Alexander Vergara and Shankar Vembu and Tuba Ayhan and Margaret A. Ryan and Margie L. Homer and Ram{\'o}n Huerta},
    title = {Chemical Gas Sensor Drift Compensation Using Classifier Ensembles},
    journal = {Sensors and Actuators B: Chemical},
    volume = {166--167},
    pages = {320--329},
    year = {2012},
  }
  @article{rodriguezlujan2014calibration,
    author = {Irene Rodriguez-Lujan and Jordi Fonollosa and Alexander Vergara and Margie Homer and Ram{\'o}n Huerta},
    title = {On the Calibration of Sensor Arrays for Pattern Recognition Using the Minimal Number of Experiments},
    journal = {Chemometrics and Intelligent Laboratory Systems},
    volume = {130},
    pages = {123--134},
    year = {2014},
  }

files:
  tables/gas/batch1.dat:
    sha256: 6b62f3e71b90f95dd9c2157fa91ffce32571faa7f474dd52f29a4ae769144625
    urls:
      - https://raw.githubusercontent.com/Dalageo/ml-gas-sensor-drift/3e0623e5ebd82e4b0745f2a497d5f04310b16062/Gas%20Sensor%20Array%20Drift%20at%20Different%20Concentrations%20-%20Dataset/batch1.dat
  tables/gas/batch2.dat:
    sha256: 4ea9490068457badf9efd0c22f359fbfce12c208cdd440526b97ac91d31b9002
    urls:
      - https://raw.githubusercontent.com/Dalageo/ml-gas-sensor-drift/3e0623e5ebd82e4b0745f2a497d5f04310b16062/Gas%20Sensor%20Array%20Drift%20at%20Different%20Concentrations%20-%20Dataset/batch2.dat
  tables/gas/batch3.dat:
    sha256: aabf06bf8b8200740156235dc59458e06d99aa8faba4d6764a22c6b6c2674ff4
    urls:
      - https://raw.githubusercontent.com/Dalageo/ml-gas-sensor-drift/3e0623e5ebd82e4b0745f2a497d5f04310b16062/Gas%20Sensor%20Array%20Drift%20at%20Different%20Concentrations%20-%20Dataset/batch3.dat
  tables/gas/batch6.dat:
    sha256: 297d3a8b594dee4e2f4d7d2c4f5c485939fa708c10b5a11ed5cce95e05049afb
    urls:
      - https://raw.githubusercontent.com/Dalageo/ml-gas-sensor-drift/3e0623e5ebd82e4b0745f2a497d5f04310b16062/Gas%20Sensor%20Array%20Drift%20at%20Different%20Concentrations%20-%20Dataset/batch6.dat
  tables/gas/batch8.dat:
    sha256: 58146b3e2dd68b125b2d5432cdd4968ec1fff47464ceb04282382181932d49be
    urls:
      - https://raw.githubusercontent.com/Dalageo/ml-gas-sensor-drift/3e0623e5ebd82e4b0745f2a497d5f04310b16062/Gas%20Sensor%20Array%20Drift%20at%20Different%20Concentrations%20-%20Dataset/batch8.dat
