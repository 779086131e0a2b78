usage:
  mandatory-flags:
    desc: >-
      Install the library from a clone of this repository first, with `pip install .`.
      The flag lets the many small jobs reuse a few processes.
    flags: --force-use-threads
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
