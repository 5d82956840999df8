#!/bin/sh
# Runs an R-pentomino to its end over HTTP, and deletes the room with its host key.
# Usage: curl.sh [URL]
set -eu
url=${1:-http://127.0.0.1:8080}

call() {
  curl --silent --show-error --fail-with-body -H 'Content-Type: application/json' -d "$2" "$url/api/$1"
}

created=$(call create '{"room": "pentomino", "width": 1024, "height": 1024}')
key=$(echo "$created" | sed 's/.*"host_key":"\([^"]*\)".*/\1/')
call place '{"room": "pentomino", "name": "r-pentomino"}'
call step '{"room": "pentomino", "count": 1103}'
call delete "{\"room\": \"pentomino\", \"key\": \"$key\"}"
