# shellcheck shell=bash
# What every script starts with.

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# Debian keeps nginx, nats-server and chroot off a user's path.
export PATH="$root/build/tools:$PATH:/usr/sbin:/sbin"

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    has sudo || die "this needs root, and there is no sudo: $*"
    sudo "$@"
  fi
}

# Prints the comment at the top of the running script and exits with the given status.
usage() {
  sed -n '2,/^$/s/^# \?//p' "$0" >&$(($1 == 0 ? 1 : 2))
  exit "$1"
}

# Prints a field of /etc/os-release, or nothing.
system_field() { sed -n "s/^$1=//p" /etc/os-release 2>/dev/null | tr -d '"' || true; }

# expect_arguments MOST ARGUMENT... answers --help, and refuses other options and surplus arguments.
expect_arguments() {
  [[ ${2:-} != --help && ${2:-} != -h ]] || usage 0
  [[ ${2:-} != -* && $# -le $(($1 + 1)) ]] || usage 2
}
