usage:
  mandatory-flags:
    desc: >-
      Install the library from a clone of this repository first, with `pip install .`.
      The flags let a killed run resume by itself; the workflow has a lock of its own.
    flags: --nolock --rerun-incomplete
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
