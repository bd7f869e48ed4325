# A login node cannot tell what the compute nodes have. This overrides config.yaml, and
# `--config device=cpu` overrides this.
device: cuda
threads: 4
