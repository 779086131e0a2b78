# Wrong labels and outliers on the sources and folds of `claims`, under each of its readings.
name: suite_noise
folds: 3
repeats: 2
max_training_rows: 1000
max_test_rows: 2000
datasets: screening
# The paper judges a method's own cut, so no threshold is validated.
protocol: {threshold_folds: 0}
noise:
  kinds: [labels, outliers]
  rates: [0.2]

methods: [ccs_svm, uniform_search, ccs_svm_subset, ccs_svm_square, ccs_svm_square_subset, ccs_svm_root,
  ccs_svm_root_subset, ccs_svm_range, ccs_svm_range_subset, uniform_search_subset, uniform_search_square,
  uniform_search_square_subset, uniform_search_root, uniform_search_root_subset, uniform_search_range,
  uniform_search_range_subset, ccs_svm_tuned, uniform_search_tuned]

definitions:
  ccs_svm: &ccs {estimator: ccsvm.ConfidenceCostSVC, shared_svm: true, effort: 10}
  ccs_svm_subset: {<<: *ccs, label: "CCS-SVM, subset",
    params: {cv: &subset {estimator: sklearn.model_selection.StratifiedShuffleSplit, params: {n_splits: 1, test_size: 0.33}}}}
  ccs_svm_square: {<<: *ccs, label: "CCS-SVM, square", params: {decay: square}}
  ccs_svm_square_subset: {<<: *ccs, label: "CCS-SVM, square, subset", params: {decay: square, cv: *subset}}
  ccs_svm_root: {<<: *ccs, label: "CCS-SVM, root", params: {decay: root}}
  ccs_svm_root_subset: {<<: *ccs, label: "CCS-SVM, root, subset", params: {decay: root, cv: *subset}}
  ccs_svm_range: {<<: *ccs, label: "CCS-SVM, range", params: {decay: range}}
  ccs_svm_range_subset: {<<: *ccs, label: "CCS-SVM, range, subset", params: {decay: range, cv: *subset}}
  uniform_search_subset: {<<: *ccs, label: "Uniform weights, subset", params: {weighting: uniform, cv: *subset}}
  uniform_search_square: {<<: *ccs, label: "Uniform weights, square", params: {decay: square, weighting: uniform}}
  uniform_search_square_subset: {<<: *ccs, label: "Uniform weights, square, subset", params: {decay: square, weighting: uniform, cv: *subset}}
  uniform_search_root: {<<: *ccs, label: "Uniform weights, root", params: {decay: root, weighting: uniform}}
  uniform_search_root_subset: {<<: *ccs, label: "Uniform weights, root, subset", params: {decay: root, weighting: uniform, cv: *subset}}
  uniform_search_range: {<<: *ccs, label: "Uniform weights, range", params: {decay: range, weighting: uniform}}
  uniform_search_range_subset: {<<: *ccs, label: "Uniform weights, range, subset", params: {decay: range, weighting: uniform, cv: *subset}}

  ccs_svm_tuned: &tuned
    label: CCS-SVM, tuned
    estimator: ccsvm.ConfidenceCostSVC
    grid: {C: [1, 10, 100], gamma: [scale, auto]}
    grid_folds: 2
    effort: 10
  uniform_search_tuned: {<<: *tuned, label: "Uniform weights, tuned", params: {weighting: uniform}}
