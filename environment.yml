# Everything that `make demo` and `make test` need, for a machine without root. docs/install.md has the commands.
name: bruit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - cgns
  - cli11 2.*
  - cmake >=3.25
  - eigen
  - fmt 10.*
  - gcc 13.*
  - gmock
  - gtest
  - gxx 13.*
  - icu
  - make
  - ninja
  - nlohmann_json
  - openmpi
  - pip
  - python 3.11.*
  - three.js 117.*
  - tomlplusplus
  - udunits2
  - vtk 9.2.*
  - zlib
