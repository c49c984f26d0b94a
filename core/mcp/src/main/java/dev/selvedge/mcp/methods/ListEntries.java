package dev.selvedge.mcp.methods;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.McpExposure;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Schemas;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The entries of MCP's lists, written from declarations. */
final class ListEntries {
  private ListEntries() {}

  static ObjectNode tool(RegisteredTool listing, Caller caller, ToolResultFormat form) {
    Tool<?, ?> tool = listing.tool();
    ObjectNode entry = named(tool);
    entry.set("inputSchema", listing.inputSchema(caller));
    if (form == ToolResultFormat.STRUCTURED) {
      entry.set("outputSchema", orFailure(listing.outputSchema()));
    }
    boolean readOnly = !tool.effect().changesState();
    entry
        .putObject("annotations")
        .put("readOnlyHint", readOnly)
        .put("destructiveHint", tool.effect() == Effect.DESTRUCTIVE)
        .put("idempotentHint", readOnly || tool.is(Tool.Trait.IDEMPOTENT))
        .put("openWorldHint", tool.is(Tool.Trait.OPEN_WORLD));
    tool.card().ifPresent(uri -> entry.putObject("_meta").putObject("ui").put("resourceUri", uri));
    if (tool.is(Tool.Trait.ALWAYS_LOADED)) {
      entry.withObjectProperty("_meta").put("anthropic/alwaysLoad", true);
    }
    return entry;
  }

  static ObjectNode prompt(RegisteredTool listing, Caller caller) {
    ObjectNode entry = named(listing.tool());
    ArrayNode arguments = entry.putArray("arguments");
    ObjectNode schema = listing.inputSchema(caller);
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                arguments
                    .addObject()
                    .put("name", name)
                    .put("description", field.path("description").asString(""))
                    .put(
                        "required",
                        schema
                            .path("required")
                            .valueStream()
                            .anyMatch(item -> item.asString().equals(name))));
    return entry;
  }

  static ObjectNode resource(RegisteredTool listing) {
    McpExposure.Resource resource = resourceOf(listing);
    ObjectNode entry =
        named(listing.tool()).put(resource.isTemplate() ? "uriTemplate" : "uri", resource.uri());
    Optional.ofNullable(resource.mimeType()).ifPresent(type -> entry.put("mimeType", type));
    return entry;
  }

  static McpExposure.Resource resourceOf(RegisteredTool listing) {
    return (McpExposure.Resource) listing.tool().offer().orElseThrow();
  }

  private static ObjectNode named(Tool<?, ?> tool) {
    String words = tool.name().replace('_', ' ');
    return Json.object()
        .put("name", tool.name())
        .put("title", words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1))
        .put("description", tool.description());
  }

  /** Some clients hold a failure's structured content to the output schema too. */
  private static ObjectNode orFailure(ObjectNode output) {
    ObjectNode failure = Schemas.output(ErrorDocument.class);
    if (output.path("properties").has("error") || !output.has("properties")) {
      ObjectNode either = Json.object().put("type", "object");
      either.putArray("anyOf").add(output).add(failure);
      return either;
    }
    ObjectNode widened = output.deepCopy();
    widened.withObjectProperty("properties").set("error", failure.at("/properties/error"));
    JsonNode required = widened.remove("required");
    if (required != null) {
      ArrayNode choices = widened.putArray("anyOf");
      choices.addObject().set("required", required);
      choices.addObject().set("required", failure.get("required"));
    }
    return widened;
  }
}
