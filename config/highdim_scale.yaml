# The high-dimensional data sets with a kernel width that follows the data.
name: highdim_scale
datasets: [arrhythmia, libras]
protocol:
  svm: {gamma: scale}
