# The environment of every rule that has no tool of its own, at the versions of requirements.lock.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - ipadic==1.0.0
      - jieba==0.42.1
      - matplotlib==3.11.2
      - mecab-python3==1.0.12
      - numpy==2.4.6
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyvi==0.1.1
      - PyYAML==6.0.5
      - requests==2.34.2
      - sacrebleu==2.6.0
      - safetensors==0.8.0
      - scipy==1.17.1
      - spacy==3.8.21
      - tokenizers==0.23.3
      - torch==2.13.0
      - transformers==5.27.1
      - unidic-lite==1.0.8
