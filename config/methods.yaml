# The methods that an experiment can name. config/README.md explains each key.
# Parameters left out keep the library's defaults; `shared_svm` adds the protocol's C and gamma.

# The paper's comparison.
svm:
  label: SVM
  estimator: ccsvm.WeightedSVC
  shared_svm: true
smote:
  label: SMOTE
  steps:
    - estimator: ccsvm.AdaptiveSMOTE
  estimator: ccsvm.WeightedSVC
  shared_svm: true
  effort: 2
ramoboost:
  label: RAMOBoost
  estimator: ccsvm.RAMOBoostClassifier
  shared_svm: true
  effort: 60
cs_svm:
  label: CS-SVM
  estimator: ccsvm.CostSensitiveSVC
  shared_svm: true
bcs_svm:
  label: BCS-SVM
  estimator: ccsvm.BoostedCostSVC
  shared_svm: true
  effort: 35
fsvm:
  label: FSVM
  estimator: ccsvm.FuzzySVC
  params: {distance: kernel}
  shared_svm: true
  confidence: true
ccs_svm:
  label: CCS-SVM
  estimator: ccsvm.ConfidenceCostSVC
  shared_svm: true
  confidence: true
  effort: 10

# Methods that tune themselves, and take a table as it comes.
auto:
  label: AutoCostClassifier
  estimator: ccsvm.AutoCostClassifier
  monotone: true
  effort: 25
  growth: linear
auto_svm:
  label: AutoCostSVC
  estimator: ccsvm.AutoCostSVC
  scaling: none
  effort: 12
logistic:
  label: Logistic regression
  estimator: ccsvm.learners.TunedLogistic
  monotone: true
  effort: 6
  growth: linear
boosting:
  label: Boosted trees
  estimator: ccsvm.learners.TunedBoosting
  monotone: true
  effort: 15
  growth: linear

# CCS-SVM with one ingredient removed or replaced.
search_only:
  label: Search only
  estimator: ccsvm.ConfidenceCostSVC
  params: {weighting: none}
  shared_svm: true
  effort: 10
confidence_only:
  label: Confidence only
  estimator: ccsvm.ConfidenceCostSVC
  params: {cost_factors: ratio}
  shared_svm: true
  confidence: true
uniform_search:
  label: Uniform weights, search
  estimator: ccsvm.ConfidenceCostSVC
  params: {weighting: uniform}
  shared_svm: true
  confidence: true
  effort: 10
uniform_only:
  label: Uniform weights only
  estimator: ccsvm.ConfidenceCostSVC
  params: {weighting: uniform, cost_factors: ratio}
  shared_svm: true
  confidence: true
bcs_svm_margin:
  label: BCS-SVM (margins)
  estimator: ccsvm.BoostedCostSVC
  params: {voting: margin}
  shared_svm: true
  effort: 35

# FSVM-CIL.
fsvm_cen_lin:
  label: FSVM cen-lin
  estimator: ccsvm.FuzzySVC
  params: {distance: cen, decay: lin}
  shared_svm: true
fsvm_cen_exp:
  label: FSVM cen-exp
  estimator: ccsvm.FuzzySVC
  params: {distance: cen, decay: exp}
  shared_svm: true
fsvm_sph_lin:
  label: FSVM sph-lin
  estimator: ccsvm.FuzzySVC
  params: {distance: sph, decay: lin}
  shared_svm: true
fsvm_sph_exp:
  label: FSVM sph-exp
  estimator: ccsvm.FuzzySVC
  params: {distance: sph, decay: exp}
  shared_svm: true
fsvm_hyp_lin:
  label: FSVM hyp-lin
  estimator: ccsvm.FuzzySVC
  params: {distance: hyp, decay: lin}
  shared_svm: true
fsvm_hyp_exp:
  label: FSVM hyp-exp
  estimator: ccsvm.FuzzySVC
  params: {distance: hyp, decay: exp}
  shared_svm: true

# Today's alternatives.
grid_svc:
  label: Grid-searched SVC
  estimator: sklearn.svm.SVC
  params: {class_weight: balanced}
  scaling: standard
  grid:
    C: [0.1, 1, 10, 100]
    gamma: [0.001, 0.01, 0.1, 1]
  grid_folds: 3
  effort: 5
balanced_forest:
  label: Balanced random forest
  estimator: imblearn.ensemble.BalancedRandomForestClassifier
  effort: 5
easy_ensemble:
  label: EasyEnsemble
  estimator: imblearn.ensemble.EasyEnsembleClassifier
  effort: 5
tuned_boosting:
  label: Boosting, tuned threshold
  estimator: sklearn.model_selection.TunedThresholdClassifierCV
  params:
    estimator: {estimator: sklearn.ensemble.HistGradientBoostingClassifier}
    scoring: {object: ccsvm.scoring.gmean_scorer}
  effort: 10
