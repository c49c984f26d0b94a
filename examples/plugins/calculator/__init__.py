"""A tool, a hook and a slash command."""

import json
from collections import Counter, defaultdict

from .arithmetic import evaluate

SCHEMA = {
    "name": "calculate",
    "description": "Evaluates arithmetic such as (2 + 3) * 4.",
    "parameters": {
        "type": "object",
        "properties": {"expression": {"type": "string", "maxLength": 500}},
        "required": ["expression"],
    },
    "annotations": {"readOnlyHint": True},
}

calls = defaultdict(Counter)


def calculate(args, **kwargs):
    try:
        return json.dumps({"result": evaluate(args["expression"])})
    except ZeroDivisionError:
        return json.dumps({"error": "it divides by zero"})
    except (OverflowError, SyntaxError, ValueError) as error:
        return json.dumps({"error": str(error)})


def count_call(tool_name, session_id, **kwargs):
    calls[session_id][tool_name] += 1


def register(ctx):
    def tally(_):
        counts = calls[ctx.session_id].most_common()
        return ", ".join(f"{tool}: {count}" for tool, count in counts) or "No tool has been called."

    ctx.register_tool(name="calculate", toolset="calculator", schema=SCHEMA, handler=calculate)
    ctx.register_hook("post_tool_call", count_call)
    ctx.register_command("tally", tally, "Count this conversation's tool calls")
