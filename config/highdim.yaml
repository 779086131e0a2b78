# The high-dimensional data sets at the paper's gamma of 1.
name: highdim
datasets: [arrhythmia, libras]
