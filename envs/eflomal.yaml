# APT's word aligner is compiled on the spot, by eflomal.post-deploy.sh, so a failure is kept away
# from the main environment. The tokenizers are those of languages without spaces.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - c-compiler
  - make
  - pip
  - pip:
      - Cython==3.3.2
      - jieba==0.42.1
      - langcodes==3.5.2
      - mecab-python3==1.0.12
      - numpy==2.4.6
      - spacy==3.8.21
      - unidic-lite==1.0.8
      - webencodings==0.6.1
      - xopen==2.1.0
