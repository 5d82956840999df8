# shellcheck shell=bash
# Configures and compiles in folders of build/.

# shellcheck source=scripts/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

# One job a core, as far as each can have the 1.5 GiB that a file with Boost.Beast takes.
job_count() {
  local cores by_memory
  cores=$(getconf _NPROCESSORS_ONLN)
  if has nproc; then cores=$(nproc); fi
  by_memory=$(awk '/^MemTotal/ { print int($2 / 1500000) }' /proc/meminfo 2>/dev/null || echo "$cores")
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((by_memory < 1 ? 1 : by_memory < cores ? by_memory : cores))}"
}

# configure FOLDER [CMAKE_ARGUMENT...]. The compiler is chosen once a folder: $CXX, Clang 19 or g++.
configure() {
  local folder=$root/build/$1 compiler=${CXX:-} output
  shift
  if [[ -z $compiler ]]; then compiler=$(command -v clang++-19 || command -v g++ || echo c++); fi
  output=$(CXX=$compiler cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 "$@" 2>&1) || die "CMake failed:"$'\n'"$output"
}

# An upgraded package's headers keep old dates, so Ninja misses the change that Clang then refuses.
drop_stale_precompiled_headers() {
  local precompiled headers
  while IFS= read -r precompiled; do
    mapfile -t headers < <(ninja -C "$1" -t deps "$precompiled" | sed -n 's|^ */|/|p')
    if ((${#headers[@]} > 0)) && [[ -n $(find "${headers[@]}" -cnewer "$1/$precompiled" -print -quit 2>&1) ]]; then
      rm "$1/$precompiled"
    fi
  done < <(find "$1" -name '*.pch' -printf '%P\n')
}

# compile FOLDER [TARGET...]. A signal to the script ends the compilers too.
compile() {
  local folder=$root/build/$1
  shift
  drop_stale_precompiled_headers "$folder"
  ninja -C "$folder" -j "$(job_count)" "$@" >&2 &
  trap 'kill $!; wait; exit 130' INT
  trap 'kill $!; wait; exit 143' TERM HUP
  wait $!
  trap - INT TERM HUP
}

build_programs() {
  "$root/scripts/setup" build
  # Once there is a build file, Ninja reruns CMake when it must.
  if [[ ! -f $root/build/release/build.ninja ]]; then
    say "Building; the first time takes a few minutes"
    configure release -DLIFECAST_TESTS=OFF
  fi
  compile release lifecast-server lifecast
}
