package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Caller;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Schemas;
import tools.jackson.databind.node.ObjectNode;

/** A tool with the name of its toolset. */
public record RegisteredTool(String toolset, Tool<?, ?> tool) {
  /** The input schema, less the fields that this caller may not use. */
  public ObjectNode inputSchema(Caller caller) {
    return tool.schema()
        .map(ObjectNode::deepCopy)
        .orElseGet(
            () ->
                Schemas.input(
                    tool.input(), field -> caller.local() || !field.has(LocalOnly.class)));
  }

  public ObjectNode outputSchema() {
    return Schemas.output(tool.output());
  }
}
