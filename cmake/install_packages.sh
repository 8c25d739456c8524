#!/bin/sh
# Installs those of the named Debian packages that are missing. Elsewhere, it leaves that to the user.
set -eu
command -v dpkg-query >/dev/null || exit 0

missing=""
for package in "$@"; do
  dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing missing packages:$missing"
sudo=""
[ "$(id -u)" -eq 0 ] || sudo=sudo
$sudo apt-get update -qq || { echo "apt failed. docs/install.md shows how to build without root." >&2; exit 1; }
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
