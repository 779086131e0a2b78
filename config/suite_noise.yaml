# Wrong labels and outliers on the suite's sources, with its folds and its budget for searches.
name: suite_noise
repeats: 1
max_training_rows: 1500
max_test_rows: 2000
noise:
  kinds: [labels, outliers]
  rates: [0.2]

datasets: suite
methods: [uniform_search, ccs_svm, uniform_search_tuned, ccs_svm_tuned]
protocol:
  threshold_folds: 2
definitions:
  ccs_svm_tuned: &tuned
    label: CCS-SVM, tuned
    estimator: ccsvm.ConfidenceCostSVC
    grid: {C: [1, 10, 100], gamma: [scale, auto]}
    grid_folds: 2
    effort: 10
  uniform_search_tuned: {<<: *tuned, label: "Uniform weights, tuned", params: {weighting: uniform}}
