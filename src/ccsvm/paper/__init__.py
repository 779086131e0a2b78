"""The claims of the CCS-SVM paper, and its own figures."""
