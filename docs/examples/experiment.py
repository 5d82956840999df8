#!/usr/bin/env python3
"""Drops a pattern on a running board at generation 100, and waits for the board to settle.

Usage: experiment.py [COMMAND_PORT]
"""

import json
import socket
import sys

port = int(sys.argv[1]) if len(sys.argv) > 1 else 8081
stream = socket.create_connection(("127.0.0.1", port)).makefile("rw", encoding="utf-8")


def call(cmd, **arguments):
    """Sends a command and returns its reply. Events that come first are printed."""
    print(json.dumps({"cmd": cmd, **arguments}), file=stream, flush=True)
    for line in stream:
        message = json.loads(line)
        if "event" not in message:
            return message if message["ok"] else sys.exit(message["error"]["message"])
        if message["event"] in ("applied", "settled"):
            print("event:", message["event"], "at generation", message["generation"])
    sys.exit("the server closed the connection")


room = call("create", width=64, height=64)
call("join", room=room["room"], key=room["host_key"])
call("watch", format="none")  # Events without frames.

call("batch", commands=["place glider 2 2", "place block 40 10"])  # Now, as one change.
call("batch", commands=["place r-pentomino 30 30"], generation=100)
call("resume", rate=1000)

call("wait", generation=101)
call("wait", settled=True, timeout=30)
call("pause")
for found in call("analyze")["census"]:
    print(found["count"], found["name"])
call("delete")
