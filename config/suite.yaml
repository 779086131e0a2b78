# The leaderboard. docs/findings.md explains its design. It needs the `suite` extra, and is sized for two cores.
# On a cluster, --config max_training_rows=null trains on every row.
name: suite
folds: 3
repeats: 2
max_training_rows: 1000
max_test_rows: 2000
report_time: true
reference: auto

# The bundled ten, and the other sources of `screening` that are not saturated.
datasets: [pima, vehicle, glass, abalone, {name: german-numeric, cost_fn: null, cost_fp: null}, haberman, yeast,
  spambase, satimage, ecoli, cmc, transfusion, letter, page-blocks, ionosphere, hepatitis, hypothyroid, arrhythmia,
  libras, analcatdata_boxing1, analcatdata_cyyoung8092, analcatdata_dmft, appendicitis, backache, biomed,
  breast_cancer, calendarDOW, cars, clean2, fars, flags, magic, profb, schizo, sleep, tae, tokyo1, wine_quality_white,
  adult, bank, churn, ozone, semeion, myocardial, urban_land_cover, spectrometer, pd_speech, hepatic_injury,
  alzheimer_csf, leaf_flavia, scene, yeast_genes, birds, emotions, medical, bibtex]

methods: [auto, auto_svm, boosting, logistic,
  svm_tuned, cs_svm_tuned, cs_svm_wide, fsvm_tuned, ccs_svm_tuned, smote_tuned, undersampling, bcs_svm_tuned,
  forest, extra_trees, balanced_forest, rusboost, self_paced, xgboost, lightgbm, catboost, network]

# Every method is told of gaps, chooses its settings by the same loss, and is cut at a calibrated threshold.
protocol: {scaling: standard, gaps: true, own_cut: false, selection: log_loss}

leaderboard:
  developed_on: [pima, german-numeric, glass, yeast, hypothyroid, satimage, haberman, ionosphere, libras, sleep, bank]
  families:
    Self-tuning blends: [auto, auto_svm]
    Plain and weighted SVMs: [svm_tuned, cs_svm_tuned, cs_svm_wide, fsvm_tuned, ccs_svm_tuned]
    Sampled and boosted SVMs: [smote_tuned, undersampling, bcs_svm_tuned]
    Forests: [forest, extra_trees]
    Undersampled trees: [balanced_forest, rusboost, self_paced]
    Boosted trees: [boosting, xgboost, lightgbm, catboost]
    Logistic regression and network: [logistic, network]

definitions:
  # Every SVM tries 30 settings or more. Those that shrink the rows' bounds get larger values of C.
  svm_tuned: &svm
    label: SVM
    estimator: ccsvm.WeightedSVC
    grid: &grid {C: [0.25, 1, 4, 16, 64], gamma: [scale, 0.001, 0.004, 0.016, 0.0625, 0.25]}
  cs_svm_tuned: {<<: *svm, label: CS-SVM, estimator: ccsvm.CostSensitiveSVC}
  cs_svm_wide:
    label: CS-SVM, 120 settings
    scaling: unit
    steps: [{name: scaler, estimator: sklearn.preprocessing.StandardScaler}]
    estimator: ccsvm.CostSensitiveSVC
    grid: {<<: *grid, kernel: [rbf, laplacian], scaler: [passthrough, {estimator: sklearn.preprocessing.StandardScaler}]}
  fsvm_tuned: {label: FSVM, estimator: ccsvm.FuzzySVC, grid: {<<: *grid, C: [4, 16, 64, 256, 1024]}}
  ccs_svm_tuned: {label: CCS-SVM, estimator: ccsvm.ConfidenceCostSVC, grid: {<<: *grid, C: [1, 4, 16, 64, 256]}, effort: 10}
  smote_tuned: {<<: *svm, label: SMOTE and SVM, steps: [{estimator: ccsvm.AdaptiveSMOTE}]}
  undersampling: {<<: *svm, label: Undersampling and SVM, steps: [{estimator: imblearn.under_sampling.RandomUnderSampler}]}
  bcs_svm_tuned: {<<: *svm, label: BCS-SVM, estimator: ccsvm.BoostedCostSVC, params: {voting: margin}, effort: 35}

  # The other rivals have their library's default size. The first trial is `params`, and the rest are random.
  forest: &trees
    label: Random forest
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {min_samples_leaf: 2, class_weight: balanced_subsample}
    grid: &leaves {max_features: [sqrt, log2, 0.2], min_samples_leaf: [1, 3, 5, 10], class_weight: [null, balanced_subsample]}
    trials: 3
    effort: 20
    growth: linear
  extra_trees: {<<: *trees, label: Extra trees, estimator: sklearn.ensemble.ExtraTreesClassifier, trials: 4}
  balanced_forest:
    <<: *trees
    label: Balanced random forest
    estimator: imblearn.ensemble.BalancedRandomForestClassifier
    params: {}
    grid: {max_features: [sqrt, 0.3], min_samples_leaf: [1, 3], sampling_strategy: [all, not minority]}
    trials: 2
  rusboost:
    <<: *trees
    label: RUSBoost
    estimator: ccsvm.benchmark.rivals.RedrawnRUSBoost
    params: {learning_rate: 0.3, estimator: {estimator: sklearn.tree.DecisionTreeClassifier, params: {max_depth: 3}}}
    grid: {learning_rate: {loguniform: [0.05, 1]}, estimator__max_depth: {integers: [1, 8]}}
    trials: 5
  self_paced:
    <<: *trees
    label: Self-paced ensemble
    estimator: ccsvm.benchmark.rivals.SelfPacedEnsemble
    params: {n_estimators: 50}
    grid: {bins: {integers: [3, 15]}, min_samples_leaf: {integers: [1, 10]}}
    trials: 5
  xgboost:
    <<: *trees
    label: XGBoost
    estimator: xgboost.XGBClassifier
    params: {n_estimators: 150, learning_rate: 0.05, max_depth: 4, subsample: 0.8, colsample_bytree: 0.5, max_bin: 64}
    grid:
      learning_rate: {loguniform: [0.02, 0.2]}
      max_depth: {integers: [2, 8]}
      min_child_weight: {loguniform: [0.1, 5]}
      colsample_bytree: {uniform: [0.2, 0.8]}
      scale_pos_weight: [1, 3]
    trials: 14
  lightgbm:
    <<: *trees
    label: LightGBM
    estimator: lightgbm.LGBMClassifier
    params: {n_estimators: 150, learning_rate: 0.05, num_leaves: 15, min_child_samples: 10, subsample: 0.8, subsample_freq: 1,
      colsample_bytree: 0.5, max_bin: 63, verbose: -1, n_jobs: 1}
    grid:
      learning_rate: {loguniform: [0.02, 0.2]}
      num_leaves: [4, 8, 16, 31]
      min_child_samples: [3, 10, 20, 40]
      colsample_bytree: {uniform: [0.2, 0.8]}
      extra_trees: [false, true]
      class_weight: [null, balanced]
    trials: 14
  catboost:
    <<: *trees
    label: CatBoost
    estimator: catboost.CatBoostClassifier
    params: {border_count: 32, rsm: 0.3, verbose: 0, allow_writing_files: false, thread_count: 1}
    grid: {}
    trials: null
    effort: 200
  network:
    <<: *trees
    label: Neural network
    estimator: sklearn.neural_network.MLPClassifier
    params: {alpha: 1}
    grid: {alpha: {loguniform: [0.01, 10]}, learning_rate_init: {loguniform: [0.001, 0.01]}}
    trials: 3
