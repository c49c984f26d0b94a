"""Prints the Hermes plugins among this Python's packages, importing none of them."""

import json
from importlib import metadata

print(json.dumps([
    {
        "name": point.name,
        "target": point.value,
        "version": package.version,
        "description": package.metadata.get("Summary"),
    }
    for package in metadata.distributions()
    for point in package.entry_points
    if point.group == "hermes_agent.plugins"
]))
