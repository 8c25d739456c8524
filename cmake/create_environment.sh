#!/bin/sh
# Makes the environment of environment.yml afresh, in the given folder.
set -eu
for conda in "${MAMBA_EXE:-micromamba}" mamba "${CONDA_EXE:-conda}"; do
  if command -v "$conda" >/dev/null; then
    rm -rf "$1"
    exec "$conda" env create --yes --prefix "$1" --file environment.yml
  fi
done
echo "This system's own packages are too old for Bruit, so they must come from conda-forge." >&2
echo "Install micromamba or conda, and run make again. docs/install.md says more." >&2
exit 1
