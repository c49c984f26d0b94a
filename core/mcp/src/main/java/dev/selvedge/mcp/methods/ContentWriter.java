package dev.selvedge.mcp.methods;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Content;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Writes the {@link Content} in an output record as MCP spells it. */
public final class ContentWriter {
  private ContentWriter() {}

  public static List<Content> in(Object output) {
    if (output instanceof Content only) {
      return List.of(only);
    }
    if (!(output instanceof Record)) {
      return List.of();
    }
    return Field.of(output.getClass()).stream()
        .<Object>flatMap(field -> Stream.ofNullable(field.valueIn(output)))
        .flatMap(value -> value instanceof List<?> items ? items.stream() : Stream.of(value))
        .filter(Content.class::isInstance)
        .map(Content.class::cast)
        .toList();
  }

  static ObjectNode text(String text) {
    return Json.object().put("type", "text").put("text", text);
  }

  static ObjectNode block(Content content) {
    if (content.uri() == null && content.text() != null) {
      return text(content.text());
    }
    String kind = content.mimeType().split("/", -1)[0];
    if (content.blob() != null && (kind.equals("image") || kind.equals("audio"))) {
      return Json.object()
          .put("type", kind)
          .put("data", content.blob())
          .put("mimeType", content.mimeType());
    }
    return Json.object()
        .put("type", "resource")
        .set("resource", resource(content, "selvedge://result"));
  }

  static ObjectNode resource(Content content, String defaultUri) {
    ObjectNode resource =
        Json.object()
            .put("uri", requireNonNullElse(content.uri(), defaultUri))
            .put("mimeType", content.mimeType());
    return content.blob() != null
        ? resource.put("blob", content.blob())
        : resource.put("text", requireNonNullElse(content.text(), ""));
  }
}
