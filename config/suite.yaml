# The large benchmark: one task from every catalogued source. docs/findings.md explains its design.
# It is sized for two cores. On a cluster, --config max_training_rows=null trains on every row.
name: suite
folds: 5
repeats: 1
max_training_rows: 1500
max_test_rows: 2000
report_time: true
reference: ccs_svm_tuned

# Without German credit's own costs, so that every method aims at G-mean.
datasets: [pima, vehicle, glass, segment, abalone, {name: german-numeric, cost_fn: null, cost_fp: null}, haberman,
  yeast, spambase, satimage, ecoli, cmc, transfusion, letter, page-blocks, ionosphere, hepatitis, hypothyroid, car,
  arrhythmia, libras, shuttle, analcatdata_authorship, analcatdata_boxing1, analcatdata_cyyoung8092, analcatdata_dmft,
  analcatdata_germangss, analcatdata_lawsuit, appendicitis, backache, balance_scale, biomed, breast_cancer,
  calendarDOW, cars, clean2, connect_4, fars, flags, hayes_roth, krkopt, led7, magic, mfeat_pixel, nursery, optdigits,
  penguins, profb, schizo, sleep, soybean, splice, tae, texture, tic_tac_toe, tokyo1, waveform_21, wine_quality_white,
  wine_recognition, adult, bank, churn]

methods: [svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, ccs_svm, confidence_only, bcs_svm_margin,
  svm_tuned, smote_tuned, ramoboost_tuned, cs_svm_tuned, bcs_svm_tuned, fsvm_tuned, ccs_svm_tuned, confidence_only_tuned,
  fsvm_cen_lin, fsvm_hyp_exp, threshold_moving,
  oversampling, borderline_smote, adasyn, undersampling, edited_neighbours, smote_enn, smote_tomek,
  balanced_forest, balanced_bagging, easy_ensemble, rusboost, self_paced,
  weighted_logistic, forest, xgboost,
  auto, auto_svm, logistic, boosting]

# Every method is ranked at its calibrated threshold, so none loses for leaving the classes unbalanced.
# The claims take the paper's methods at their own cut, from the stored scores.
protocol:
  own_cut: false
  threshold_folds: 2

leaderboard:
  developed_on: [pima, german-numeric, glass, yeast, hypothyroid, satimage, haberman, ionosphere, car, libras, shuttle,
    sleep, bank]
  families:
    SVMs at the paper's constants: [svm, smote, ramoboost, cs_svm, bcs_svm, fsvm, ccs_svm, confidence_only, bcs_svm_margin]
    Plain and weighted SVMs: [svm_tuned, threshold_moving, cs_svm_tuned, fsvm_tuned, ccs_svm_tuned, confidence_only_tuned,
      fsvm_cen_lin, fsvm_hyp_exp]
    Sampling and SVM: [smote_tuned, oversampling, borderline_smote, adasyn, undersampling, edited_neighbours, smote_enn,
      smote_tomek]
    Boosted SVMs: [ramoboost_tuned, bcs_svm_tuned]
    Undersampled trees: [balanced_forest, balanced_bagging, easy_ensemble, rusboost, self_paced]
    Forests and boosting: [forest, xgboost, boosting]
    Logistic regression: [weighted_logistic, logistic]
    Self-tuning blends: [auto, auto_svm]

# The budget of every search is six settings on two inner folds.
definitions:
  threshold_moving: &svm
    label: Threshold moving
    estimator: ccsvm.WeightedSVC
    grid: {C: [1, 10, 100], gamma: [scale, auto]}
    grid_folds: 2

  # The paper's methods are searched for what they are judged by: G-mean at their own cut.
  svm_tuned: &paper {<<: *svm, label: "SVM, tuned", objective: ccsvm.metrics.gmean_at_zero}
  smote_tuned: {<<: *paper, label: "SMOTE, tuned", steps: [{estimator: ccsvm.AdaptiveSMOTE}]}
  ramoboost_tuned: {<<: *paper, label: "RAMOBoost, tuned", estimator: ccsvm.RAMOBoostClassifier, effort: 60}
  cs_svm_tuned: {<<: *paper, label: "CS-SVM, tuned", estimator: ccsvm.CostSensitiveSVC}
  bcs_svm_tuned: {<<: *paper, label: "BCS-SVM, tuned", estimator: ccsvm.BoostedCostSVC, effort: 35}
  fsvm_tuned: {<<: *paper, label: "FSVM, tuned", estimator: ccsvm.FuzzySVC}
  ccs_svm_tuned: {<<: *paper, label: "CCS-SVM, tuned", estimator: ccsvm.ConfidenceCostSVC, effort: 10}
  confidence_only_tuned:
    {<<: *paper, label: "Confidence only, tuned", estimator: ccsvm.ConfidenceCostSVC, params: {cost_factors: ratio}}

  fsvm_cen_lin: {<<: *svm, label: FSVM cen-lin, estimator: ccsvm.FuzzySVC}
  fsvm_hyp_exp: {<<: *svm, label: FSVM hyp-exp, estimator: ccsvm.FuzzySVC}

  oversampling: {<<: *svm, label: Random oversampling, steps: [{estimator: imblearn.over_sampling.RandomOverSampler}]}
  undersampling: {<<: *svm, label: Random undersampling, steps: [{estimator: imblearn.under_sampling.RandomUnderSampler}]}
  borderline_smote:
    <<: *svm
    label: Borderline-SMOTE
    steps: [{estimator: ccsvm.benchmark.rivals.OrUnsampled, params: {sampler: {estimator: imblearn.over_sampling.BorderlineSMOTE}}}]
  adasyn:
    <<: *svm
    label: ADASYN
    steps: [{estimator: ccsvm.benchmark.rivals.OrUnsampled, params: {sampler: {estimator: imblearn.over_sampling.ADASYN}}}]
  edited_neighbours:
    <<: *svm
    label: Edited neighbours
    steps: [{estimator: ccsvm.benchmark.rivals.OrUnsampled, params: {sampler: {estimator: imblearn.under_sampling.EditedNearestNeighbours}}}]
  smote_enn:
    <<: *svm
    label: SMOTE-ENN
    steps: [{estimator: ccsvm.benchmark.rivals.OrUnsampled, params: {sampler: {estimator: imblearn.combine.SMOTEENN}}}]
  smote_tomek:
    <<: *svm
    label: SMOTE-Tomek
    steps: [{estimator: ccsvm.benchmark.rivals.OrUnsampled, params: {sampler: {estimator: imblearn.combine.SMOTETomek}}}]

  forest: &forest
    label: Random forest
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {n_estimators: 50}
    grid: {max_features: [sqrt, 0.3], min_samples_leaf: [1, 3, 8]}
    grid_folds: 2
    effort: 5
    growth: linear
  balanced_forest: {<<: *forest, label: Balanced random forest, estimator: imblearn.ensemble.BalancedRandomForestClassifier}
  balanced_bagging:
    <<: *forest
    label: Balanced bagging
    estimator: imblearn.ensemble.BalancedBaggingClassifier
    # A bootstrap sample can miss a very rare class, which stops the library.
    params: {n_estimators: 20, bootstrap: false, estimator: {estimator: sklearn.tree.DecisionTreeClassifier}}
    grid: {max_features: [0.5, 1.0], estimator__min_samples_leaf: [1, 3, 8]}
  easy_ensemble:
    <<: *forest
    label: EasyEnsemble
    estimator: imblearn.ensemble.EasyEnsembleClassifier
    params:
      n_estimators: 4
      estimator:
        estimator: sklearn.ensemble.AdaBoostClassifier
        params: {n_estimators: 10, estimator: {estimator: sklearn.tree.DecisionTreeClassifier}}
    grid: {estimator__learning_rate: [0.1, 0.3, 1.0], estimator__estimator__max_depth: [1, 3]}
  rusboost:
    <<: *forest
    label: RUSBoost
    estimator: ccsvm.benchmark.rivals.RedrawnRUSBoost
    params: {n_estimators: 20, estimator: {estimator: sklearn.tree.DecisionTreeClassifier}}
    grid: {learning_rate: [0.1, 0.3, 1.0], estimator__max_depth: [1, 3]}
  self_paced:
    <<: *forest
    label: Self-paced ensemble
    estimator: ccsvm.benchmark.rivals.SelfPacedEnsemble
    params: {n_estimators: 20}
    grid: {bins: [5, 10], min_samples_leaf: [1, 3, 8]}
  xgboost:
    <<: *forest
    label: XGBoost
    estimator: xgboost.XGBClassifier
    params: {n_estimators: 100}
    grid: {learning_rate: [0.03, 0.1, 0.3], max_depth: [3, 6]}
  weighted_logistic:
    label: Weighted logistic
    estimator: sklearn.linear_model.LogisticRegression
    params: {class_weight: balanced, max_iter: 1000}
    scaling: standard
    grid: {C: [0.001, 0.01, 0.1, 1, 10, 100]}
    grid_folds: 2
    growth: linear
