# For `snakemake --sdm conda`. The versions are those of requirements.txt; a test holds them equal.
# Python is not listed: Snakemake adds its own version, since jobs run on its interpreter.
channels:
  - conda-forge
dependencies:
  - llvmlite =0.50.0
  - matplotlib-base =3.11.2
  - numba =0.68.0
  - numpy =2.4.6
  - pandas =3.0.6
  - pyarrow =25.0.0
  - scikit-learn =1.9.1
  - scipy =1.17.1
  - filelock >=3.30
  - jinja2
  - jsonschema
  - pyyaml
  - requests
  - tabulate
  - urllib3 >=2.6.3
  - pip
  - pip:
      # conda-forge's build holds scikit-learn below 1.9.
      - imbalanced-learn==0.14.2
      # conda-forge's build lags behind.
      - python-calamine==0.12.0
      # The makers' own builds. The small one is safe here, where no other can be installed.
      - xgboost==3.2.0 ; sys_platform == 'darwin'
      - xgboost-cpu==3.2.0 ; sys_platform != 'darwin'
