# A few seconds of work that passes through every stage; for trying an installation or a cluster.
name: tiny
folds: 3
repeats: 1
datasets: [glass, pima]
methods: [svm, cs_svm, ccs_svm]
