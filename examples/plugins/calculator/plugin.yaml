name: calculator
version: 1.0.0
description: Exact arithmetic, and a count of the tool calls in a conversation.
provides_tools:
  - calculate
provides_hooks:
  - post_tool_call
