# The comparison of `modern` on the sources that AutoCostSVC was developed on.
name: modern_development
repeats: 1
report_time: true
# Without German credit's own costs, so that every method aims at G-mean.
datasets: [pima, {name: german, cost_fn: null, cost_fp: null}, {name: german-numeric, cost_fn: null, cost_fp: null},
  glass, glass-7, glass-1, glass-3, glass-6, yeast, yeast-me3, yeast-nuc, yeast-pox,
  hypothyroid, satimage, haberman, ionosphere, car, car-good, car-vgood, libras]
methods: [auto, auto_svm, ccs_svm, grid_svc, balanced_forest, easy_ensemble, tuned_boosting]
