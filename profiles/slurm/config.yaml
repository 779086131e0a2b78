# ./run --profile profiles/slurm      docs/clusters.md explains the settings.
executor: slurm
jobs: 100

# The jobs of a submission run in turn. With one core, Snakemake adds up their time and not their
# CPUs; a large data set still gets several through its `cpus_per_task`.
cores: 1
local-cores: 2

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

# The shortest pause between status checks. Pauses grow to a tenth of the wait, up to 3 minutes.
slurm-init-seconds-before-status-checks: 3

# The workflow asks sacct only about jobs that have left the queue.
slurm-status-command: squeue
