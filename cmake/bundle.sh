#!/bin/sh
# Packs BUILD/bruit with its libraries and unit database into BUILD/bruit.tar.gz.
# The C and C++ runtimes are left to the host, whose own are at least as new.
set -eu
build=$1
root=$build/bundle/bruit
rm -rf "$root"
mkdir -p "$root/bin" "$root/libexec" "$root/lib/alone" "$root/share"

strip -o "$root/libexec/bruit" "$build/bruit"
ldd "$build/bruit" | awk '$3 ~ /^\// { print $3 }' |
  grep -vE '/lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so' | xargs cp -L -t "$root/lib"
# Under a launcher the host's own MPI must serve. Ours only satisfies the loader where there is none.
mv "$root"/lib/libmpi* "$root"/lib/libopen-* "$root"/lib/libhwloc* "$root"/lib/libevent* "$root/lib/alone"
cp -r /usr/share/xml/udunits examples docs "$root/share"
cp LICENSE README.md "$root"

cat > "$root/bin/bruit" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$(dirname "$(readlink -f "$0")")")
export LD_LIBRARY_PATH="$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
[ -n "${OMPI_COMM_WORLD_SIZE:-}${PMIX_RANK:-}${PMI_RANK:-}" ] || LD_LIBRARY_PATH="$root/lib/alone:$LD_LIBRARY_PATH"
export UDUNITS2_XML_PATH="$root/share/udunits/udunits2.xml"
exec "$root/libexec/bruit" "$@"
LAUNCHER
chmod +x "$root/bin/bruit"

tar -C "$build/bundle" -czf "$build/bruit.tar.gz" bruit
echo "Wrote $build/bruit.tar.gz"
