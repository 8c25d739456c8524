#!/bin/sh
# Packs BUILD/bruit with its libraries and unit database into BUILD/bruit.tar.gz.
# The C and C++ runtimes are left to the host, whose own are at least as new.
set -eu
build=$1
root=$build/bundle/bruit
rm -rf "$root"
mkdir -p "$root/bin" "$root/libexec" "$root/lib/alone" "$root/share/licences"

strip -o "$root/libexec/bruit" "$build/bruit"
libraries=$(ldd "$build/bruit" | awk '$3 ~ /^\// { print $3 }' | grep -vE '/lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s)\.so')
echo "$libraries" | xargs cp -L -t "$root/lib"
for package in $(echo "$libraries" | sed -n '/libbruit/!s|.*/|*/|p' | xargs dpkg -S | cut -d: -f1 | sort -u); do
  cp "/usr/share/doc/$package/copyright" "$root/share/licences/$package"
done
strip "$root"/lib/libbruit.so*
# For several ranks the host's own MPI must serve. Ours only satisfies the loader where MPI is never started.
mv "$root"/lib/libmpi* "$root"/lib/libopen-* "$root"/lib/libhwloc* "$root"/lib/libevent* "$root/lib/alone"
cp -r /usr/share/xml/udunits "$root/share"
cp -r LICENSE README.md CHANGELOG.md CONTRIBUTING.md docs examples "$root"

cat > "$root/bin/bruit" <<'LAUNCHER'
#!/bin/sh
root=$(dirname "$(dirname "$(readlink -f "$0")")")
export LD_LIBRARY_PATH="$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
rank=${OMPI_COMM_WORLD_RANK:-}${PMI_RANK:-}${PMIX_RANK:-}
ranks=${OMPI_COMM_WORLD_SIZE:-${PMI_SIZE:-${SLURM_STEP_NUM_TASKS:-}}}
if [ -z "$rank" ] || [ "$ranks" = 1 ]; then
  LD_LIBRARY_PATH="$root/lib/alone:$LD_LIBRARY_PATH"
fi
exec "$root/libexec/bruit" "$@"
LAUNCHER
chmod +x "$root/bin/bruit"

# libdeflate writes an ordinary gzip file, which is 4% smaller than gzip's own.
tar -C "$build/bundle" -I 'libdeflate-gzip -12' -cf "$build/bruit.tar.gz" bruit
echo "Wrote $build/bruit.tar.gz"
