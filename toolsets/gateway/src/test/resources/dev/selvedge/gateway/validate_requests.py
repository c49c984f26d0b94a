"""Has openapi-core decode requests as they were sent, and compares that with what was asked.

Takes an xz-compressed spec as its argument, and one request a line on standard input.
"""

import base64
import json
import lzma
import re
import sys
from urllib.parse import urlsplit

from jsonschema_path import SchemaPath
from openapi_core import V30RequestUnmarshaller, V31RequestUnmarshaller
from openapi_core.contrib.werkzeug import WerkzeugOpenAPIRequest
from werkzeug.test import EnvironBuilder

# No request can satisfy these: a required value that is read-only, an enum that is empty or has
# numbers for a string, and an enum that offers an empty value where none is allowed.
SPEC_FAULT = re.compile(r"write read-only|' is not one of \[[]\d]|EmptyQueryParameterValue")


def plain(value):
    """A value in a form that ignores how its types were spelled."""
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if hasattr(value, "isoformat"):
        return value.isoformat().replace("+00:00", "Z").lower()
    return str(value).lower()


def holds(decoded, asked):
    """Whether all that was asked arrived. The validator adds defaults."""
    if isinstance(asked, dict) and "filename" in asked and isinstance(decoded, str):
        return asked["content"] in decoded
    if isinstance(asked, dict) and isinstance(decoded, dict):
        return all(holds(decoded.get(key), value) for key, value in asked.items())
    if isinstance(asked, list) and isinstance(decoded, list):
        return len(asked) == len(decoded) and all(map(holds, decoded, asked))
    return decoded in (asked, [asked])


def without_patterns(schema):
    """Generated values fit no pattern or format, which the gateway leaves to the server."""
    for keyword in ("pattern", "format"):
        if isinstance(schema.get(keyword), str) and schema[keyword] != "binary":
            del schema[keyword]
    return schema


def drop_undefined_styles(operation):
    """Drops and names deepObject fields that are no objects, which the standard leaves undefined."""
    dropped = set()
    for parameter in list(operation.get("parameters", [])):
        if parameter.get("style") == "deepObject" and not is_flat(parameter["schema"]):
            operation["parameters"].remove(parameter)
            dropped.add(parameter["name"])
    for media in operation.get("requestBody", {}).get("content", {}).values():
        for name, encoding in media.get("encoding", {}).items():
            fields = media["schema"]["properties"]
            if encoding.get("style") == "deepObject" and not is_flat(fields[name]):
                del fields[name]
                dropped.add(name)
        if dropped:
            media["schema"].pop("additionalProperties", None)
            required = media["schema"].get("required", [])
            media["schema"]["required"] = [name for name in required if name not in dropped]
    return dropped


def is_flat(schema):
    members = schema.get("properties", {}).values()
    return bool(members) and all(member.get("type") == "string" for member in members)


def main():
    with lzma.open(sys.argv[1]) as file:
        document = json.load(file, object_hook=without_patterns)
    base = urlsplit(document["servers"][0]["url"]).path
    document["servers"] = [{"url": "http://localhost" + base}]
    document.pop("security", None)
    kind = V31RequestUnmarshaller if document["openapi"] >= "3.1" else V30RequestUnmarshaller
    verdict = {"agreed": 0, "refused": [], "unjudged": [], "wrong": []}
    for line in sys.stdin:
        asked = json.loads(line)
        label = f"{asked['method']} {asked['path']}"
        if "refused" in asked:
            verdict["refused"].append(asked["refused"][:200])
            continue
        item = document["paths"][asked["path"]]
        operation = item[asked["method"].lower()]
        operation.pop("security", None)
        for name in drop_undefined_styles(operation):
            for part in ("query", "body"):
                asked.get(part, {}).pop(name, None)
        spec = SchemaPath.from_dict({**document, "paths": {asked["path"]: item}})
        path, _, query = asked["target"].partition("?")
        request = EnvironBuilder(
            path=path,
            query_string=query,
            method=asked["method"],
            headers={
                name: values[0] for name, values in asked["sent_headers"].items() if name != "Host"
            },
            data=base64.b64decode(asked["sent_body"]),
        ).get_request()
        try:
            result = kind(spec).unmarshal(WerkzeugOpenAPIRequest(request))
        except TypeError:
            # openapi-core cannot decode a form's field that has a list of types.
            verdict["unjudged"].append(label)
            continue
        problems = [f"{error!r} {error.__cause__!r}" for error in result.errors]
        if not problems:
            decoded = plain(
                {
                    "path_params": result.parameters.path,
                    "query": result.parameters.query,
                    "body": result.body,
                }
            )
            problems = [
                f"{part}: {decoded[part]} is not {asked[part]}"
                for part in decoded
                if asked.get(part) and not holds(decoded[part], plain(asked[part]))
            ]
        if problems and all(SPEC_FAULT.search(problem) for problem in problems):
            verdict["unjudged"].append(label)
        elif problems:
            verdict["wrong"].append(f"{label}: {[problem[-400:] for problem in problems]}")
        else:
            verdict["agreed"] += 1
    print(json.dumps(verdict))


main()
