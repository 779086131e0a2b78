# The FSVM-CIL table of Batuwita and Palade (2010), on a coarse version of their grid:
# log2 C from 1 to 15 and log2 gamma from -15 to -1, searched on 5 inner folds.
name: published
repeats: 1
datasets: [pima, haberman, ecoli-im, yeast]
methods: [svm, smote, cs_svm, fsvm_cen_lin, fsvm_cen_exp, fsvm_sph_lin, fsvm_sph_exp, fsvm_hyp_lin, fsvm_hyp_exp]
protocol:
  scaling: symmetric
  copies_together: false
definitions:
  svm: &searched
    grid: &grid
      C: [2, 32, 1024, 32768]
      gamma: [0.000030517578125, 0.0009765625, 0.03125, 0.5]
    grid_folds: 5
  smote: *searched
  cs_svm: *searched
  fsvm_cen_lin: *searched
  fsvm_sph_lin: *searched
  fsvm_hyp_lin: *searched
  fsvm_cen_exp: &searched_with_beta
    grid:
      <<: *grid
      beta: [0.1, 0.5, 1.0]
    grid_folds: 5
  fsvm_sph_exp: *searched_with_beta
  fsvm_hyp_exp: *searched_with_beta
