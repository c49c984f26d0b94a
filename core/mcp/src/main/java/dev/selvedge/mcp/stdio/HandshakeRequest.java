package dev.selvedge.mcp.stdio;

import dev.selvedge.mcp.methods.ToolResultFormat;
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
 * @param version empty for a list before 2026-07-28
 * @param form that of the client named in this request or, without one, in an earlier request
 * @param id as JSON
 */
record HandshakeRequest(String method, String version, ToolResultFormat form, String id) {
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

  /** All that decides the result. */
  String key() {
    return method + " " + version + " " + form;
  }

  static @Nullable HandshakeRequest in(byte[] line, ToolResultFormat earlier) {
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
    String client =
        values.getOrDefault(META + "clientInfo/name", values.get("/params/clientInfo/name"));
    ToolResultFormat form = client == null ? earlier : ToolResultFormat.forClient(client);
    return version.matches("[@0-9-]{0,11}")
        ? new HandshakeRequest(method, version, form, id)
        : null;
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
