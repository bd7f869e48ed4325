# ../fairseq.yaml for GPUs. Its CUDA builds go no further than PyTorch 2.3.
channels:
  - conda-forge
dependencies:
  - python=3.10
  - fairseq=0.12.3
  - pytorch=2.3.1=cuda120*
  - numpy=1.26.4
  - hydra-core=1.3.7
  - omegaconf=2.3.1
  - psutil=7.2.2
  - pydantic=2.13.3
  - pyyaml=6.0.3
  - sacrebleu=2.6.0
  - safetensors=0.7.0
  - tokenizers=0.22.2
  - webencodings=0.5.1
  - pip
  - pip:
      - langcodes==3.5.2
      - xopen==2.1.0
