# shellcheck shell=bash
# A minimal Debian in a temporary folder, which shares only the network with this machine.

# shellcheck source=scripts/lib/main-job.sh
source "$(dirname "${BASH_SOURCE[0]}")/main-job.sh"

# Made once and kept.
base_archive=${DEBIAN_BASE_ARCHIVE:-$root/build/debian-base.tar}

# On Debian it is this machine's release, from this machine's mirror. Elsewhere it is Debian 12.
make_base_archive() {
  [[ ! -f $base_archive ]] || return 0
  local release=bookworm sources=()
  if [[ $(system_field ID) == debian ]]; then
    release=$(system_field VERSION_CODENAME)
    if [[ -f /etc/apt/sources.list.d/debian.sources ]]; then sources=(/etc/apt/sources.list.d/debian.sources); fi
  fi
  say "Making a minimal Debian in $base_archive"
  mkdir -p "$(dirname "$base_archive")"
  as_root mmdebstrap --variant=minbase --format=tar "$release" - "${sources[@]}" >"$base_archive.part"
  mv "$base_archive.part" "$base_archive"
}

# Sets clean_root to a new one, which is removed when the script ends.
make_clean_root() {
  "$root/scripts/setup" clean-root
  make_base_archive
  clean_root=$(mktemp -d /var/tmp/lifecast-root.XXXXXX)
  trap remove_clean_root EXIT
  as_root tar -xf "$base_archive" -C "$clean_root"
  as_root cp --remove-destination /etc/resolv.conf /etc/hosts "$clean_root/etc/"
  # Where npm needs a private certificate authority here, it needs it there.
  if [[ -f ${NODE_EXTRA_CA_CERTS:-} ]]; then
    as_root install -m 644 "$NODE_EXTRA_CA_CERTS" "$clean_root/etc/extra-ca.pem"
    root_environment+=(NODE_EXTRA_CA_CERTS=/etc/extra-ca.pem)
  fi
}

remove_clean_root() {
  if [[ -n ${server_pid:-} ]]; then as_root kill "$server_pid" 2>/dev/null || true; fi
  as_root rm -rf --one-file-system "$clean_root"
}

root_user=root
root_environment=(PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive)

# Runs a command in the clean root as root_user. The mounts are the command's own, and end with it.
in_root() {
  local home=/home/$root_user
  if [[ $root_user == root ]]; then home=/root; fi
  # shellcheck disable=SC2016 # The inner shell expands these.
  as_root unshare --mount bash -ec '
    mount --bind "$1" "$1"
    for folder in dev proc sys; do mount --rbind "/$folder" "$1/$folder"; done
    exec chroot --userspec "$2:$2" "$1" env -i "${@:3}"' - \
    "$clean_root" "$root_user" HOME="$home" "${root_environment[@]}" "$@"
}

# Starts a server in the clean root with the given command, runs the main job on it, and stops it.
# The first argument is the lifecast program to use. What the command printed is left in server_output.
check_server_in_root() {
  local client=$1 line job
  shift
  server_output=$(mktemp -p "$clean_root/tmp")
  # shellcheck disable=SC2016 # The inner shell expands these.
  in_root sh -c 'echo "pid $$" && exec "$@"' - "$@" --http-port 0 --command-port 0 >"$server_output" &
  job=$!
  until line=$(grep -s '^lifecast-server listening' "$server_output"); do
    kill -0 "$job" 2>/dev/null || die "$1 ended before it was ready"
    sleep 0.2
  done
  server_pid=$(sed -n 's/^pid //p' "$server_output")
  run_main_job "$line" in_root "$client"
  as_root kill -TERM "$server_pid"
  wait "$job" || die "$1 exited with status $? on SIGTERM"
  server_pid=
}
