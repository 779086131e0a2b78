"""What is particular to the CCS-SVM paper: its data, its noise study and its claims."""
