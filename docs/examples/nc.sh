#!/bin/sh
# A glider laps an 8x6 torus in 96 generations, so the two hashes are equal.
# Usage: nc.sh [COMMAND_PORT]
nc -N 127.0.0.1 "${1:-8081}" <<'END'
create lap 8x6
join lap
place glider 1 1
status
step 96
status
END
