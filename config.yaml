# Which experiment to run, and on what. Override any key with `--config key=value`.
experiment: demo # a name in experiments/, or the path of your own file
corpora: [] # keep every target to these corpora; empty means all
systems: [] # keep table3 to these systems; empty means all
seeds: [] # train with these seeds instead of the experiment's
device: auto # auto, cpu, cuda, cuda:N or mps
threads: null # for each job that runs a model; null means half the cores, at most 4
gpus: 1 # on each node, for one training job
nodes: 1 # for one training job, under Slurm
cpu_partition: null # under Slurm, for the jobs that ask for no GPU
gpu_partition: null # and for those that ask for one
execution: eager # of training on a GPU: eager, graphs or compiled
checkpoint_minutes: 15
cache: .cache # downloads and annotations, shared by all experiments
mirror: null # a folder that is searched before downloading; ANAPHOR_MIRROR overrides it
