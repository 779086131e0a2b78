# Savings on tables with real costs, with every row. It needs the `suite` extra.
name: costs
folds: 3
repeats: 1
report_time: true
reference: auto
datasets: [german, churn-costs, bank-costs, pakdd_credit, kaggle_credit]
methods: [auto, boosting, logistic, forest, xgboost, lightgbm, catboost, network]
protocol: {scaling: standard, gaps: true, own_cut: false, selection: log_loss}
leaderboard:
  developed_on: [german, churn-costs, bank-costs, pakdd_credit, kaggle_credit]

# As in `suite`, with settings that suit larger tables.
definitions:
  forest: &trees
    label: Random forest
    estimator: sklearn.ensemble.RandomForestClassifier
    params: {min_samples_leaf: 20}
    grid: {max_features: [sqrt, 0.2], min_samples_leaf: [3, 10, 50]}
    trials: 3
    effort: 20
    growth: linear
  xgboost:
    <<: *trees
    label: XGBoost
    estimator: xgboost.XGBClassifier
    params: {n_estimators: 300, learning_rate: 0.03, max_depth: 4, subsample: 0.8, colsample_bytree: 0.5}
    grid:
      learning_rate: {loguniform: [0.01, 0.1]}
      max_depth: {integers: [2, 8]}
      min_child_weight: {loguniform: [1, 30]}
      colsample_bytree: {uniform: [0.2, 0.8]}
    trials: 10
  lightgbm:
    <<: *trees
    label: LightGBM
    estimator: lightgbm.LGBMClassifier
    params: {n_estimators: 300, learning_rate: 0.03, num_leaves: 15, subsample: 0.8, subsample_freq: 1, colsample_bytree: 0.5,
      verbose: -1, n_jobs: 1}
    grid:
      learning_rate: {loguniform: [0.01, 0.1]}
      num_leaves: [4, 8, 16, 31]
      min_child_samples: [10, 30, 100]
      colsample_bytree: {uniform: [0.2, 0.8]}
      extra_trees: [false, true]
    trials: 10
  catboost:
    <<: *trees
    label: CatBoost
    estimator: catboost.CatBoostClassifier
    params: {verbose: 0, allow_writing_files: false, thread_count: 1}
    grid: {learning_rate: {loguniform: [0.005, 0.03]}, depth: {integers: [4, 6]}}
    effort: 200
  network:
    <<: *trees
    label: Neural network
    estimator: sklearn.neural_network.MLPClassifier
    params: {alpha: 0.1, learning_rate_init: 0.002, max_iter: 30}
    grid: {alpha: {loguniform: [0.003, 3]}}
    trials: 3
