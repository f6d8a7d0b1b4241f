citation: Fernando et al. 2015
subject: JCSL
column: jcsl
our_choice: jcsl
main: true
order: 2
bibtex: |-
  @article{fernando2015joint,
    author = {Fernando, Basura and Tommasi, Tatiana and Tuytelaars, Tinne},
    title = {Joint Cross-Domain Classification and Subspace Learning for Unsupervised Adaptation},
    journal = {Pattern Recognition Letters},
    volume = {65},
    pages = {60--66},
    year = {2015},
    doi = {10.1016/j.patrec.2015.07.009},
  }
caveats:
  - JCSL is Algorithm 1 as printed. Averaging its steps is our choice, made with accuracies in view,
    and counts in no total.
  - Fernando et al. do not state the number of trials on Office+Caltech; it is taken to be 10.
claims:
  - JCSL as printed has the best average
  - JCSL averaged (our choice) has the best average
blocks:
  - table: 1
    block: office-caltech
    title: Office+Caltech
    config: jcsl_office_caltech
    trials: 10
    causes:
      - kind: erratum
        columns: [na, pca_t, sa, gfk, tca]
        text: It is reached when these columns are read in the row order of Gong et al.'s tables.
        rows:
          amazon -> caltech: caltech -> amazon
          amazon -> dslr: caltech -> webcam
          amazon -> webcam: caltech -> dslr
          caltech -> amazon: amazon -> caltech
          caltech -> dslr: amazon -> webcam
          caltech -> webcam: amazon -> dslr
          dslr -> amazon: webcam -> caltech
          dslr -> caltech: webcam -> amazon
          dslr -> webcam: webcam -> dslr
          webcam -> amazon: dslr -> caltech
          webcam -> caltech: dslr -> amazon
          webcam -> dslr: dslr -> webcam
      - &averaged
        kind: departure
        columns: [jcsl]
        run: jcsl_office_caltech
        run_column: jcsl
        text: It is reached by averaging the steps of Algorithm 1, which is our choice.
      - kind: test_labels
        columns: [jcsl]
        run: jcsl_test_labels
        run_column: jcsl
        text: It is reached by averaging the steps and selecting the parameters on the test labels; the
          paper says that it selected them on the source.
      - kind: test_labels
        columns: [jcsl]
        run: jcsl_test_labels_short_runs
        run_column: jcsl
        text: It is reached by the best, on the test labels, of many short runs of the authors'
          released update; the paper says that it selected on the source.
      - kind: open
        columns: [na, pca_t, sa, gfk, tca]
        text: It is missed in both row orders.
      - kind: open
        columns: [tsl]
        text: TSL's own code was not found, so it is rebuilt from its paper.
      - kind: open
        columns: [jcsl]
        text: Other solvers and selection on the test labels were tried.
  - table: 1
    block: mnist-usps
    title: MNIST ↔ USPS
    config: jcsl_mnist_usps
    rerun: jcsl_mnist_usps_seeds
    trials: 1
    causes:
      - {<<: *averaged, run: jcsl_mnist_usps}
      - kind: open
        columns: [sa, gfk, tca, sstca]
        text: These four columns average about 10 points above the published ones, for no known cause.
      - kind: open
        columns: [jcsl]
        text: One run of JCSL moves with its batch order; ten seeds are stored beside it.
  - table: 2
    title: HΔH divergence
    config: jcsl_divergence
    first_reading: jcsl_divergence_first
    rerun: jcsl_divergence_seed1
    trials: 1
    causes:
      - kind: reading
        run: jcsl_divergence
        text: It is reached by measuring whole, L2-normalised domains, each at its own size.
      - kind: open
        columns: [sa, jcsl]
        text: No setting that was tried fits all four tasks, and the two published values for
          amazon → webcam lie below the chance level of whole domains.
  - table: 3
    block: wifi-full
    title: WiFi, whole
    config: jcsl_wifi_full
    first_reading: jcsl_wifi_full_first
    rerun: jcsl_wifi_full_seed1
    trials: 1
    causes:
      - &wifi_reading
        kind: reading
        run: jcsl_wifi_full
        text: It is reached by z-scoring each domain.
      - &whole_batch
        kind: departure
        columns: [jcsl]
        run: jcsl_wifi_whole_batch
        run_column: jcsl
        text: It is reached by averaging the steps, taking the whole source as the batch, and dividing
          each class's score by its ‖w‖.
  - table: 3
    block: wifi-splits
    title: WiFi, 400 rows
    config: jcsl_wifi_splits
    first_reading: jcsl_wifi_splits_first
    rerun: jcsl_wifi_splits_seed1
    trials: 10
    causes:
      - {<<: *wifi_reading, run: jcsl_wifi_splits}
      - *whole_batch
