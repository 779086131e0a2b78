# One task from every source that the catalogue does not mark as unfit, bar those kept for their costs.
# Three untuned methods show which are saturated: `suite` leaves out those where their mean AUC reaches 99%.
name: screening
folds: 3
repeats: 1
max_training_rows: 1000
max_test_rows: 2000

# Without German credit's own costs, so that every method aims at G-mean.
datasets: [pima, vehicle, glass, segment, abalone, {name: german-numeric, cost_fn: null, cost_fp: null}, haberman,
  yeast, spambase, satimage, ecoli, cmc, transfusion, letter, page-blocks, ionosphere, hepatitis, hypothyroid,
  arrhythmia, libras, shuttle, analcatdata_authorship, analcatdata_boxing1, analcatdata_cyyoung8092, analcatdata_dmft,
  analcatdata_lawsuit, appendicitis, backache, biomed, breast_cancer, calendarDOW, cars, clean2, fars, flags, magic,
  mfeat_pixel, optdigits, penguins, profb, schizo, sleep, soybean, splice, tae, texture, tokyo1, wine_quality_white,
  wine_recognition, adult, bank, churn, ozone, semeion, myocardial, urban_land_cover, spectrometer, pd_speech,
  hepatic_injury, alzheimer_csf, leaf_flavia, scene, yeast_genes, birds, emotions, medical, bibtex]

protocol: {scaling: standard, gaps: true, threshold_folds: 0}
methods: [plain_svm, plain_forest, plain_logistic]
definitions:
  plain_svm: {label: SVM, estimator: ccsvm.WeightedSVC, params: {class_weight: balanced}}
  plain_forest: {label: Random forest, estimator: sklearn.ensemble.RandomForestClassifier, growth: linear}
  plain_logistic:
    {label: Logistic regression, estimator: sklearn.linear_model.LogisticRegression, params: {max_iter: 1000}, growth: linear}
