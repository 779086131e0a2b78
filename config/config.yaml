# The paper's experiment, and the defaults of every other one. config/README.md explains each key.
name: default
seed: 0
folds: 5
repeats: 2

datasets: [pima, vehicle, german-numeric, glass, ecoli, yeast, abalone, cmc, hypothyroid, satimage]
methods: [svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, ccs_svm]
definitions: {}

# For catalogued data sets: the paper's constants, which need features on [0, 1].
protocol:
  scaling: unit
  svm: {C: 10, gamma: 1}
  threshold_folds: 0

# For your own files: the library's defaults, which adapt to the data.
file_protocol:
  scaling: standard
  svm: {}
  threshold_folds: 3

noise:
  kinds: []
  rates: [0.1, 0.2, 0.3]

mirror: null
force_download: false
download_timeout: 30
download_attempts: 3

job_per_fold_from_rows: 10000
