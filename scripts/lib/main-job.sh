# shellcheck shell=bash
# Uses a running server as people do: the page, the command socket, the HTTP API and the command line.

# shellcheck source=scripts/lib/base.sh
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

# expect WHAT TEXT PART...: the text must hold every part.
expect() {
  local what=$1 text=$2 part
  for part in "${@:3}"; do
    [[ $text == *"$part"* ]] || die "$what: expected $part in: ${text:0:1000}"
  done
  say "ok: $what"
}

# Sets http_port and command_port from the line that a server prints when it is ready.
read_ports() {
  [[ $1 =~ http=[^\ ]*:([0-9]+)\ command=[^\ ]*:([0-9]+) ]] || die "not a ready line: $1"
  http_port=${BASH_REMATCH[1]}
  command_port=${BASH_REMATCH[2]}
}

fetch() { curl --silent --show-error --noproxy '*' --max-time 20 "${@:2}" "http://127.0.0.1:$http_port/$1"; }

call() { fetch "api/$1" --header 'Content-Type: application/json' --data "$2"; }

send_lines() { printf '%s\n' "$@" | nc -N -w 20 127.0.0.1 "$command_port"; }

# run_main_job READY_LINE CLIENT...: CLIENT is the command that runs lifecast. It leaves the room main
# paused at generation 8, with one glider.
run_main_job() {
  local viewer frame
  read_ports "$1"
  shift
  expect "the page is served" "$(fetch '')" '<title>Lifecast' main.js
  expect "its script is served" "$(fetch main.js)" import
  expect "a script places a glider" \
    "$(send_lines pause clear '{"cmd":"place","name":"glider","x":5,"y":5}' status | tail -n 1)" '"population":5'

  exec {viewer}<>"/dev/tcp/127.0.0.1/$command_port"
  echo watch >&"$viewer"
  expect "the HTTP API steps the board" "$(call step '{"count":4}')" '"generation":4' '"population":5'
  expect "the command line steps the board" \
    "$("$@" --server "http://127.0.0.1:$http_port" --json step 4)" '"generation":8' '"population":5'
  while read -r -t 20 -u "$viewer" frame && [[ $frame != *'"generation":8'* ]]; do :; done
  exec {viewer}>&-
  expect "a viewer follows" "$frame" '"event":"frame"' '"generation":8'
}
