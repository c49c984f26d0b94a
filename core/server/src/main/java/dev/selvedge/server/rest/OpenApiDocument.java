package dev.selvedge.server.rest;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Command;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.json.Schemas;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Writes the OpenAPI 3.1 document of the tools that one caller may use. */
final class OpenApiDocument {
  private OpenApiDocument() {}

  static ObjectNode of(List<RegisteredTool> offered, Caller caller, String origin) {
    ObjectNode document = Json.object().put("openapi", "3.1.0");
    document
        .putObject("info")
        .put("title", "Selvedge")
        .put("version", Version.CURRENT)
        .put("description", "The tools that the key which fetched this document may call.");
    document.putArray("servers").addObject().put("url", origin);
    document.putArray("security").addObject().putArray("key");
    ObjectNode paths = document.putObject("paths");
    offered.forEach(
        listing ->
            paths
                .putObject(RestApi.PREFIX + listing.tool().name())
                .set("post", operation(listing, caller)));
    ObjectNode components = document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("key")
        .put("type", "http")
        .put("scheme", "bearer");
    components
        .putObject("responses")
        .set(
            "Failure",
            carrying(Schemas.output(ErrorDocument.class))
                .put("description", "The call failed; 429 and 503 come with Retry-After"));
    return document;
  }

  private static ObjectNode operation(RegisteredTool listing, Caller caller) {
    Tool<?, ?> tool = listing.tool();
    ObjectNode operation =
        Json.object()
            .put("operationId", tool.name())
            .put(
                "summary",
                tool.command().map(Command::summary).orElse(tool.name().replace('_', ' ')))
            .put("description", tool.description())
            .put("x-effect", JsonShape.nameOf(tool.effect()))
            .put("x-role", tool.role().label());
    operation.putArray("tags").add(listing.toolset());
    ObjectNode input = listing.inputSchema(caller);
    operation.set("requestBody", carrying(input).put("required", input.has("required")));
    ObjectNode responses = operation.putObject("responses");
    responses.set("200", carrying(listing.outputSchema()).put("description", "The result"));
    if (!tool.effect().changesState()) {
      responses
          .putObject("304")
          .put("description", "The result is still the one that If-None-Match names");
    }
    responses.putObject("default").put("$ref", "#/components/responses/Failure");
    return operation;
  }

  private static ObjectNode carrying(ObjectNode schema) {
    ObjectNode holder = Json.object();
    holder.putObject("content").putObject("application/json").set("schema", schema);
    return holder;
  }
}
