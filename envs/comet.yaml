# unbabel-comet needs NumPy 1 and Transformers 4, so it cannot share the main environment.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pytorch=2.13.0=cpu*
  - pip
  - pip:
      - unbabel-comet==2.2.7
      - huggingface-hub==0.36.2
      - langcodes==3.5.2
      - numpy==1.26.4
      - pandas==3.0.6
      # From 2.6 it refuses checkpoints that hold Python objects, as older Lightning's do.
      - pytorch-lightning==2.5.6
      - scipy==1.17.1
      - sentencepiece==0.2.3
      - setuptools==80.10.2
      - torchmetrics==0.10.3
      # Later releases of version 4 ask the hub about XLM-R even when told to stay offline.
      - transformers==4.57.1
      - webencodings==0.6.1
      - xopen==2.1.0
