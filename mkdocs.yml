# `pip install mkdocs && mkdocs serve` shows the manual as a site.
site_name: Bruit
site_dir: build/site
theme: readthedocs
validation:
  links:
    not_found: info  # some lead to the examples and the source, outside the manual
nav:
  - Contents: index.md
  - Tutorials:
      - install.md
      - tutorial-vessel.md
      - coarctation.md
      - aneurysm.md
      - coronary.md
      - fontan.md
      - tutorial-airfoil.md
      - simvascular.md
  - Reference:
      - glossary.md
      - case-files.md
      - surfaces.md
      - surface-files.md
      - images.md
      - tables.md
      - circulation.md
      - elastic-walls.md
      - accuracy.md
      - levels.md
      - findings.md
      - regions.md
      - transport.md
      - repairs.md
      - results.md
      - report.md
      - studies.md
      - checkpoints.md
      - boxes.md
      - compressible.md
      - turbulent.md
      - grids.md
      - python.md
      - library.md
      - scaling.md
  - Internals:
      - method.md
      - compressible-method.md
      - validation.md
      - performance.md
      - papers.md
      - resident.md
      - architecture.md
      - fault-tests.md
