# Each rule states its own memory, run time and GPUs. Copy this folder, and name your partitions in
# machine.yaml. The last lines here name an account, or change what a rule asks for.
executor: slurm
configfile: machine.yaml
jobs: 100
cores: 16 # the most that one job, or one group of jobs, asks for
latency-wait: 60
keep-going: true
rerun-incomplete: true
max-jobs-per-timespan: 1000/10s # over a shorter span, Snakemake spends its time planning

# A job that is cancelled or out of time is retried, and one that is pre-empted is requeued. Each
# retry adds half of the first attempt's memory.
retries: 5
slurm-requeue: true
# sacct reports "CANCELLED by USER", which the executor takes for a job that is still running.
slurm-status-command: squeue

# Jobs of seconds would wait longer in the queue than they run. A group joins only the jobs of one
# split or one model, so that a failure holds up nothing else.
groups:
  read: text
  read_suite: text
  tokenize: text
  tune_beta: scores
  pick_translations: scores
  score: scores
  package: scores

# default-resources:
#   slurm_account: my-project
# set-resources:
#   train: {runtime: 2880}
