"""Two tools, and the command `selvedge json-toolbox`."""

import json
import sys
from pathlib import Path


def follow(value, pointer):
    """Follows a JSON Pointer such as /items/0/name."""
    if pointer and not pointer.startswith("/"):
        raise ValueError("a pointer starts with /")
    for part in pointer.split("/")[1:]:
        key = part.replace("~1", "/").replace("~0", "~")
        try:
            value = value[int(key) if isinstance(value, list) and key.isdigit() else key]
        except (LookupError, TypeError):
            raise ValueError(f"there is nothing at {pointer}") from None
    return value


def validate(args, **kwargs):
    try:
        json.loads(args["content"])
        return json.dumps({"valid": True})
    except ValueError as error:
        return json.dumps({"valid": False, "reason": str(error)})


def pointer_get(args, **kwargs):
    try:
        return json.dumps({"value": follow(json.loads(args["content"]), args["pointer"])})
    except ValueError as error:
        return json.dumps({"error": str(error)})


def schema(description, *fields):
    properties = {field: {"type": "string"} for field in fields}
    return {
        "description": description,
        "parameters": {"type": "object", "properties": properties, "required": list(fields)},
        "annotations": {"readOnlyHint": True},
    }


def describe_command(parser):
    pretty = parser.add_subparsers(required=True, dest="action").add_parser("pretty", help="indent JSON")
    pretty.add_argument("file", nargs="?", default="-", help="a file; by default standard input")
    pretty.add_argument("--at", default="", metavar="POINTER", help="only the value at this JSON Pointer")


def run_command(args):
    try:
        text = sys.stdin.read() if args.file == "-" else Path(args.file).read_bytes()
        print(json.dumps(follow(json.loads(text), args.at), indent=2, ensure_ascii=False))
    except (OSError, ValueError) as error:
        sys.exit(f"{args.file}: {error}")


def register(ctx):
    ctx.register_tool("json_validate", "json", schema("Says whether a text is JSON.", "content"), validate)
    ctx.register_tool(
        "json_pointer_get", "json", schema("Gets the value at a JSON Pointer.", "content", "pointer"), pointer_get
    )
    ctx.register_cli_command("json-toolbox", "Work with JSON files", describe_command, run_command)
