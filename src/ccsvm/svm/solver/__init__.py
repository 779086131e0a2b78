"""The one solver behind every SVM here: kernels, a shared row cache and SMO."""
