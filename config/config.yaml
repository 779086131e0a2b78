# The paper's experiment, and the defaults of every other one. config/README.md explains each key.
name: default
seed: 0
folds: 5
repeats: 2

datasets: [pima, vehicle, german-numeric, glass, ecoli, yeast, abalone, cmc, hypothyroid, satimage]
methods: [svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, ccs_svm]
definitions: {}
against: null
reference: null
metrics: {}

# For catalogued data sets: the paper's constants, which need features on [0, 1].
protocol:
  scaling: unit
  svm: {C: 10, gamma: 1}
  gaps: false
  own_cut: true
  threshold_folds: 3
  nested: false
  selection: goal
  copies_together: true

# For your own files: the library's defaults, which adapt to the data.
file_protocol:
  scaling: standard
  svm: {}
  gaps: true
  own_cut: false
  threshold_folds: 3
  nested: true
  selection: goal
  copies_together: true

noise:
  kinds: []
  rates: [0.1, 0.2, 0.3]

figures: {}
report_time: false
leaderboard: {}
# The experiment that gives each part of the evidence on the paper's claims.
paper:
  main: default
  ablation: ablation
  noise: noise
  published: published
  screening: screening
  suite: suite
  costs: costs
  claims: claims
  suite_noise: suite_noise

mirror: null
force_download: false
download_timeout: 30
download_attempts: 5

max_training_rows: null
max_test_rows: null
job_per_fold_from_rows: 10000
