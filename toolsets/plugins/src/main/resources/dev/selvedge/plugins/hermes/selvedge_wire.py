"""JSON-RPC with Selvedge, on the standard streams that this process was started with."""

import itertools
import json
import os
import queue
import sys
import threading

from selvedge_numbers import parse_float


class HostError(Exception):
    """Selvedge refused a request."""


class Wire:
    def __init__(self):
        # The plugin, and any program that it starts, must not read or write our messages.
        self._in = os.fdopen(os.dup(0), "rb")
        self._out = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._writing = threading.Lock()
        self._ids = itertools.count(1)
        self._waiting = {}
        self.requests = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self._in:
            message = json.loads(line, parse_float=parse_float)
            if "method" in message:
                self.requests.put(message)
            else:
                self._waiting.pop(message["id"]).put(message)
        self.requests.put({"method": "shutdown"})
        # Selvedge is gone, and nobody else would end a plugin that hangs.
        threading.Event().wait(2)
        os._exit(0)

    def send(self, **message):
        line = json.dumps({"jsonrpc": "2.0", **message}, default=str, allow_nan=False)
        with self._writing:
            self._out.write(line.encode() + b"\n")
            self._out.flush()

    def ask(self, method, **params):
        number, answers = next(self._ids), queue.Queue()
        self._waiting[number] = answers
        self.send(id=number, method=method, params=params)
        answer = answers.get()
        if "error" in answer:
            raise HostError(answer["error"]["message"])
        return answer["result"]
