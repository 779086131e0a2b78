# The paper's methods under each reading of what its text leaves open: four decays of the confidence, and inner
# folds or one validation subset. A reseeded method has the same rows, and other random draws.
name: claims
folds: 3
repeats: 2
max_training_rows: 1000
max_test_rows: 2000
datasets: screening
# The paper judges a method's own cut, so no threshold is validated.
protocol: {threshold_folds: 0}

methods: [ccs_svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, svm, confidence_only, bcs_svm_margin, smote_reseeded,
  ramoboost_reseeded, ccs_svm_reseeded, ccs_svm_subset, ccs_svm_subset_reseeded, ccs_svm_square,
  ccs_svm_square_reseeded, ccs_svm_square_subset, ccs_svm_square_subset_reseeded, ccs_svm_root, ccs_svm_root_reseeded,
  ccs_svm_root_subset, ccs_svm_root_subset_reseeded, ccs_svm_range, ccs_svm_range_reseeded, ccs_svm_range_subset,
  ccs_svm_range_subset_reseeded, confidence_only_square, confidence_only_root, confidence_only_range, fsvm_square,
  fsvm_root, fsvm_range, ccs_svm_tuned, ccs_svm_tuned_reseeded, confidence_only_tuned, cs_svm_tuned, fsvm_tuned,
  bcs_svm_tuned, smote_tuned, smote_tuned_reseeded, ramoboost_tuned, ramoboost_tuned_reseeded]

definitions:
  ccs_svm: &ccs {estimator: ccsvm.ConfidenceCostSVC, shared_svm: true, effort: 10}
  fsvm: &fsvm {estimator: ccsvm.FuzzySVC, shared_svm: true}
  smote: &smote {estimator: ccsvm.WeightedSVC, steps: [{estimator: ccsvm.AdaptiveSMOTE}], shared_svm: true, effort: 2}
  ramoboost: &ramoboost {estimator: ccsvm.RAMOBoostClassifier, shared_svm: true, effort: 60}
  smote_reseeded: {<<: *smote, label: "SMOTE, reseeded", seed: 1}
  ramoboost_reseeded: {<<: *ramoboost, label: "RAMOBoost, reseeded", seed: 1}
  ccs_svm_reseeded: {<<: *ccs, label: "CCS-SVM, reseeded", seed: 1}
  ccs_svm_subset: {<<: *ccs, label: "CCS-SVM, subset",
    params: {cv: &subset {estimator: sklearn.model_selection.StratifiedShuffleSplit, params: {n_splits: 1, test_size: 0.33}}}}
  ccs_svm_subset_reseeded: {<<: *ccs, label: "CCS-SVM, subset, reseeded", params: {cv: *subset}, seed: 1}
  ccs_svm_square: {<<: *ccs, label: "CCS-SVM, square", params: {decay: square}}
  ccs_svm_square_reseeded: {<<: *ccs, label: "CCS-SVM, square, reseeded", params: {decay: square}, seed: 1}
  ccs_svm_square_subset: {<<: *ccs, label: "CCS-SVM, square, subset", params: {decay: square, cv: *subset}}
  ccs_svm_square_subset_reseeded: {<<: *ccs, label: "CCS-SVM, square, subset, reseeded", params: {decay: square, cv: *subset}, seed: 1}
  ccs_svm_root: {<<: *ccs, label: "CCS-SVM, root", params: {decay: root}}
  ccs_svm_root_reseeded: {<<: *ccs, label: "CCS-SVM, root, reseeded", params: {decay: root}, seed: 1}
  ccs_svm_root_subset: {<<: *ccs, label: "CCS-SVM, root, subset", params: {decay: root, cv: *subset}}
  ccs_svm_root_subset_reseeded: {<<: *ccs, label: "CCS-SVM, root, subset, reseeded", params: {decay: root, cv: *subset}, seed: 1}
  ccs_svm_range: {<<: *ccs, label: "CCS-SVM, range", params: {decay: range}}
  ccs_svm_range_reseeded: {<<: *ccs, label: "CCS-SVM, range, reseeded", params: {decay: range}, seed: 1}
  ccs_svm_range_subset: {<<: *ccs, label: "CCS-SVM, range, subset", params: {decay: range, cv: *subset}}
  ccs_svm_range_subset_reseeded: {<<: *ccs, label: "CCS-SVM, range, subset, reseeded", params: {decay: range, cv: *subset}, seed: 1}
  confidence_only_square: {<<: *ccs, label: "Confidence only, square", params: {decay: square, cost_factors: ratio}}
  confidence_only_root: {<<: *ccs, label: "Confidence only, root", params: {decay: root, cost_factors: ratio}}
  confidence_only_range: {<<: *ccs, label: "Confidence only, range", params: {decay: range, cost_factors: ratio}}
  fsvm_square: {<<: *fsvm, label: "FSVM, square", params: {decay: square}}
  fsvm_root: {<<: *fsvm, label: "FSVM, root", params: {decay: root}}
  fsvm_range: {<<: *fsvm, label: "FSVM, range", params: {decay: range}}

  ccs_svm_tuned: &tuned
    label: CCS-SVM, tuned
    estimator: ccsvm.ConfidenceCostSVC
    grid: {C: [1, 10, 100], gamma: [scale, auto]}
    grid_folds: 2
    effort: 10
  ccs_svm_tuned_reseeded: {<<: *tuned, label: "CCS-SVM, tuned, reseeded", seed: 1}
  confidence_only_tuned: {<<: *tuned, label: "Confidence only, tuned", params: {cost_factors: ratio}}
  cs_svm_tuned: {<<: *tuned, label: "CS-SVM, tuned", estimator: ccsvm.CostSensitiveSVC}
  fsvm_tuned: {<<: *tuned, label: "FSVM, tuned", estimator: ccsvm.FuzzySVC}
  bcs_svm_tuned: {<<: *tuned, label: "BCS-SVM, tuned", estimator: ccsvm.BoostedCostSVC, effort: 35}
  smote_tuned: &smote_tuned {<<: [*smote, *tuned], label: "SMOTE, tuned"}
  smote_tuned_reseeded: {<<: *smote_tuned, label: "SMOTE, tuned, reseeded", seed: 1}
  ramoboost_tuned: &ramoboost_tuned {<<: [*ramoboost, *tuned], label: "RAMOBoost, tuned"}
  ramoboost_tuned_reseeded: {<<: *ramoboost_tuned, label: "RAMOBoost, tuned, reseeded", seed: 1}
