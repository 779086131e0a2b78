# AutoCostSVC against today's alternatives, on the sources that were held out from its development.
name: modern
repeats: 1
report_time: true
datasets: [vehicle, vehicle-saab, vehicle-bus, vehicle-opel, ecoli, ecoli-im, ecoli-pp, abalone, abalone-7, abalone-19,
  cmc, segment, spambase, transfusion, page-blocks, hepatitis, arrhythmia, letter]
methods: [auto, auto_svm, ccs_svm, grid_svc, balanced_forest, easy_ensemble, tuned_boosting]
