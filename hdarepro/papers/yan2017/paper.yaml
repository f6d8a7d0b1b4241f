citation: Yan et al. 2017
subject: DCA
column: dca
main: true
order: 1
bibtex: |-
  @inproceedings{yan2017learning,
    author = {Yan, Yuguang and Li, Wen and Ng, Michael and Tan, Mingkui and Wu, Hanrui and Min,
      Huaqing and Wu, Qingyao},
    title = {Learning Discriminative Correlation Subspace for Heterogeneous Domain Adaptation},
    booktitle = {International Joint Conference on Artificial Intelligence},
    year = {2017},
  }
caveats:
  - Yan et al. report each baseline's best over an unstated grid; here the baselines are not tuned.
  - On nine of the ten dslr and webcam rows, Yan et al.'s digits fit test sets with five rows a class
    held out, and their SHFA, CDLS and DCA cells fit 5 trials. Verdicts keep the stated 3 rows and
    10 trials.
recovered_caveat: With the recovered settings DCA gives the same answers with noise as its source, by
  construction.
claims:
  - DCA beats each baseline
  - DCA is insensitive to ρ ≥ 5 (±1 point)
  - DCA's round 10 is within 1 point of 30
blocks:
  - table: 1
    block: decaf6-surf
    title: DeCAF6 → SURF
    config: office_decaf_to_surf
    first_reading: office_decaf_to_surf_first
    rerun: office_decaf_to_surf_seed1
    trials: 10
    causes:
      - &surf_reading
        kind: reading
        run: office_decaf_to_surf
        text: It is reached by z-scoring the rows and breaking CCA's ties on the target.
      - &surf_open
        kind: open
        text: No one preprocessing fits all six published columns.
  - table: 1
    block: surf-decaf6
    title: SURF → DeCAF6
    config: office_surf_to_decaf
    first_reading: office_surf_to_decaf_first
    rerun: office_surf_to_decaf_seed1
    trials: 10
    causes:
      - &decaf_reading
        kind: reading
        run: office_surf_to_decaf
        text: It is reached by breaking CCA's ties on the target.
      - &decaf_open
        kind: open
        text: Other preprocessings and pairings do not close the gap; the paper may have used another
          release of the DeCAF6 features, which is untried.
  - table: 2
    block: decaf6-surf
    title: DeCAF6 → SURF
    config: office_caltech_decaf_to_surf
    first_reading: office_caltech_decaf_to_surf_first
    rerun: office_caltech_decaf_to_surf_seed1
    later: yan2018-sgw
    trials: 10
    causes:
      - {<<: *surf_reading, run: office_caltech_decaf_to_surf}
      - *surf_open
  - table: 2
    block: surf-decaf6
    title: SURF → DeCAF6
    config: office_caltech_surf_to_decaf
    first_reading: office_caltech_surf_to_decaf_first
    rerun: office_caltech_surf_to_decaf_seed1
    later: yan2018-sgw
    trials: 10
    causes:
      - {<<: *decaf_reading, run: office_caltech_surf_to_decaf}
      - *decaf_open
