# Each rule states its own memory, run time and GPUs. To name a partition or an account, or to
# change what a rule asks for, copy this folder and fill in the last lines.
executor: slurm
configfile: machine.yaml
jobs: 100
cores: 16 # the most that one job, or one group of jobs, asks for
latency-wait: 60
keep-going: true
rerun-incomplete: true

# A job that is pre-empted, cancelled or out of time resumes. Each retry has half as much memory
# again as the first attempt.
retries: 5
slurm-requeue: true

# Jobs of seconds would wait longer in the queue than they run.
groups:
  read: text
  read_suite: text
  tokenize: text
  tune_beta: scores
  pick_translations: scores
  score: scores
  package: scores
  table: report
  figure: report
  page: report
group-components:
  scores: 8
  report: 32

# default-resources:
#   slurm_account: my-project
#   slurm_partition: cpu
# set-resources:
#   train: {slurm_partition: gpu, runtime: 2880}
