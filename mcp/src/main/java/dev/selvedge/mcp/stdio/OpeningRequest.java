package dev.selvedge.mcp.stdio;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/**
 * A request whose result depends on nothing but the declarations. It is read with the bare
 * streaming parser, since loading a mapper would take longer than the whole reply.
 *
 * @param key the method and protocol version, which decide the result
 * @param id as JSON
 */
record OpeningRequest(String key, String id) {
  private static final int MAX_BYTES = 16_384;
  private static final String META = "/params/_meta/io.modelcontextprotocol~1";
  private static final List<String> METHODS =
      List.of(
          "initialize",
          "server/discover",
          "tools/list",
          "prompts/list",
          "resources/list",
          "resources/templates/list");
  private static final JsonFactory JSON = new JsonFactory();

  static @Nullable OpeningRequest in(byte[] line) {
    if (line.length > MAX_BYTES) {
      return null;
    }
    Map<String, String> values = new HashMap<>();
    String id = null;
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), line)) {
      JsonToken token = parser.nextToken();
      for (; token != null && !parser.streamReadContext().inRoot(); token = parser.nextToken()) {
        if (token == JsonToken.PROPERTY_NAME || token.isStructEnd()) {
          continue;
        }
        String path = parser.streamReadContext().pathAsPointer().toString();
        values.put(path, parser.getString());
        if (path.equals("/id")) {
          id = idOf(parser);
        }
      }
      if (parser.nextToken() != null) {
        return null;
      }
    } catch (JacksonException _) {
      return null; // The server proper says what is wrong with it.
    }
    String method = values.getOrDefault("/method", "");
    String modern = values.get(META + "protocolVersion");
    boolean plain =
        "2.0".equals(values.get("/jsonrpc"))
            && values.getOrDefault("/params", "{").equals("{")
            && !values.containsKey("/params/cursor")
            && (modern == null || "{".equals(values.get(META + "clientCapabilities")));
    if (id == null || !plain || !METHODS.contains(method)) {
      return null;
    }
    String version =
        modern != null ? "@" + modern : values.getOrDefault("/params/protocolVersion", "");
    return version.matches("[@0-9-]{0,11}") ? new OpeningRequest(method + " " + version, id) : null;
  }

  private static @Nullable String idOf(JsonParser parser) {
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      StringBuilder quoted = new StringBuilder("\"");
      JsonStringEncoder.getInstance().quoteAsString(parser.getString(), quoted);
      return quoted.append('"').toString();
    }
    return parser.currentToken() == JsonToken.VALUE_NUMBER_INT ? parser.getString() : null;
  }
}
