# VnCoreNLP is a Java program. Its jar and models are not packaged: see docs/data.md.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - openjdk=24.0.2
  - pyjnius=1.7.0
  - pip
  - pip:
      - langcodes==3.5.2
      - py_vncorenlp==0.1.4
