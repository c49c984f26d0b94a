name: json-toolbox
version: 1.0.0
description: Checks JSON and picks values out of it, as tools and as a command.
provides_tools:
  - json_validate
  - json_pointer_get
