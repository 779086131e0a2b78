# The two large data sets; meant for a cluster (docs/clusters.md).
name: large
datasets: [letter, shuttle]
