# ./run --profile profiles/slurm      docs/clusters.md explains the settings.
executor: slurm
jobs: 100

# The most CPUs that one submission asks for, and those used on the login node.
cores: 4
local-cores: 2

# The jobs of a submission run in turn. This makes Snakemake add up their time and not their CPUs.
resources:
  turn: 1
set-resource-scopes:
  turn: local
set-resources:
  split: {turn: 1}
  confidence: {turn: 1}
  train: {turn: 1}

# Each retry doubles the memory and the time.
retries: 2
latency-wait: 60

# For the rules that do not work out their own.
default-resources:
  mem_mb: 2000 * 2 ** (attempt - 1)
  runtime: 20 * 2 ** (attempt - 1)
  disk_mb: 1000  # the default would look at every input of every job
  # slurm_account: my-account
  # slurm_partition: my-partition

slurm-init-seconds-before-status-checks: 10

# With sacct, the plugin (2.8) takes "CANCELLED by <uid>" for a running job and waits for ever.
slurm-status-command: squeue
