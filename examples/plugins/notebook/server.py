"""A tool server: one JSON-RPC message on each line. Any language can do the same."""

import json
import sys

TEXT = {"type": "string"}
TOOLS = [
    {
        "name": "note_save",
        "description": "Saves a note under a title.",
        "inputSchema": {"properties": {"title": TEXT, "text": TEXT}, "required": ["title", "text"]},
    },
    {"name": "note_list", "description": "Lists the saved notes."},
]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def ask_host(method, **params):
    """Selvedge sends nothing else during a call, so the next line is the answer."""
    send(id="ask", method=method, params=params)
    return json.loads(sys.stdin.readline())


def call(name, arguments):
    if name == "note_save":
        answer = ask_host("host:memory_write", key=arguments["title"], value=arguments["text"])
    else:
        answer = ask_host("host:memory_read", keys=[])
    failed = "error" in answer
    text = answer["error"]["message"] if failed else json.dumps(answer["result"])
    return {"content": [{"type": "text", "text": text}], "isError": failed}


for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "tools/list":
        send(id=request["id"], result={"tools": TOOLS})
    elif request["method"] == "tools/call":
        send(id=request["id"], result=call(request["params"]["name"], request["params"]["arguments"]))
    elif "id" in request:
        send(id=request["id"], result={})
