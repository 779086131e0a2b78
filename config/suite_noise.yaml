# Wrong labels and outliers on the suite's sources, with its folds and its budget for searches.
name: suite_noise
repeats: 1
max_training_rows: 1500
max_test_rows: 2000
noise:
  kinds: [labels, outliers]
  rates: [0.2]

# Without German credit's own costs, so that every method aims at G-mean.
datasets: [pima, vehicle, glass, segment, abalone, {name: german-numeric, cost_fn: null, cost_fp: null}, haberman,
  yeast, spambase, satimage, ecoli, cmc, transfusion, letter, page-blocks, ionosphere, hepatitis, hypothyroid, car,
  arrhythmia, libras, shuttle, analcatdata_authorship, analcatdata_boxing1, analcatdata_cyyoung8092, analcatdata_dmft,
  analcatdata_germangss, analcatdata_lawsuit, appendicitis, backache, balance_scale, biomed, breast_cancer,
  calendarDOW, cars, clean2, connect_4, fars, flags, hayes_roth, krkopt, led7, magic, mfeat_pixel, nursery, optdigits,
  penguins, profb, schizo, sleep, soybean, splice, tae, texture, tic_tac_toe, tokyo1, waveform_21, wine_quality_white,
  wine_recognition, adult, bank, churn]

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
