# ../comet.yaml for GPUs. The build on PyPI is for CUDA 13: driver 580 or later, and no V100.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch=2.13.0=cuda129*
  - pip
  - pip:
      - unbabel-comet==2.2.7
      - huggingface-hub==0.36.2
      - langcodes==3.5.2
      - numpy==1.26.4
      - pandas==3.0.6
      - pytorch-lightning==2.5.6
      - scipy==1.17.1
      - sentencepiece==0.2.3
      - setuptools==80.10.2
      - torchmetrics==0.10.3
      - transformers==4.57.1
      - webencodings==0.6.1
      - xopen==2.1.0
