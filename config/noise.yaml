# Wrong labels and outliers in the training rows; test rows stay clean.
name: noise
repeats: 1
methods: [cs_svm, search_only, ccs_svm, uniform_search]
noise:
  kinds: [labels, outliers]
  rates: [0.1, 0.2, 0.3]
