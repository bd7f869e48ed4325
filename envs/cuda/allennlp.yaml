# ../allennlp.yaml for GPUs.
channels:
  - conda-forge
dependencies:
  - python=3.10
  - pytorch=1.12.1=cuda112*
  - torchvision=0.13.0=cuda112*
  - numpy=1.23.5
  - jsonnet=0.21
  - setuptools=80
  - pip
  - pip:
      - allennlp==2.10.1
      - allennlp-models==2.10.1
      - datasets==2.10.1
      - huggingface-hub==0.10.1
      - spacy==3.3.3
      - transformers==4.20.1
      - webencodings==0.6.1
      - xopen==2.1.0
