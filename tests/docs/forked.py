"""Runs `makeready` and `python` for a shell in copies of the fork server, which spares each its seconds of imports.

As a script it stands in for the command, and hands its arguments, environment, folder and streams to the copy.
"""

import json
import os
import runpy
import socket
import sys


def ask(address, *command):
    with socket.socket(socket.AF_UNIX) as copy:
        copy.connect(address)
        socket.send_fds(copy, [b"."], [0, 1, 2])
        copy.sendall(json.dumps([command, dict(os.environ), os.path.abspath(".")]).encode() + b"\n")  # noqa: PTH100
        return int(copy.recv(8) or 1)


def answer(shell, fork_server):
    from multiprocessing import forkserver

    for number, stream in enumerate(socket.recv_fds(shell, 1, 3)[1]):
        os.dup2(stream, number)
    (program, *arguments), environment, folder = json.loads(shell.makefile().readline())
    sys.stdin = os.fdopen(0)
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    # The command's own children come from the same fork server.
    vars(forkserver._forkserver).update(fork_server)
    forkserver.ensure_running = forkserver._forkserver.ensure_running = lambda: None

    sys.argv = ["makeready", *arguments] if program == "makeready" else arguments[arguments[0] == "-m" :]
    try:
        if program == "makeready" or arguments[0] == "-m":
            runpy.run_module(sys.argv[0], run_name="__main__")
        else:
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise
    sys.stdout.flush()
    shell.sendall(b"0")


if __name__ == "__main__":
    sys.exit(ask(*sys.argv[1:]))
