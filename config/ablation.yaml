# What the cost search and the confidences each contribute to CCS-SVM.
name: ablation
datasets: [pima, vehicle, vehicle-saab, vehicle-bus, vehicle-opel, german-numeric, glass, ecoli, yeast, abalone, cmc, hypothyroid, satimage]
methods: [svm, cs_svm, search_only, confidence_only, ccs_svm, uniform_only, uniform_search, bcs_svm_margin]
