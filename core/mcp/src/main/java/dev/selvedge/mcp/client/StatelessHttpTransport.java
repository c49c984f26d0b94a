package dev.selvedge.mcp.client;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.ToolParamHeaderAnnotations;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.McpTransportRequest;
import io.modelcontextprotocol.spec.McpError;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Protocol 2026-07-28 over HTTP: one POST for each request, which is withdrawn by closing it. */
final class StatelessHttpTransport {
  private final HttpClientMcpTransport transport;
  private final AtomicLong ids = new AtomicLong();

  /** The arguments of each tool that must be repeated in headers, as of the last listing. */
  private final Map<String, List<ToolParamHeaderAnnotations.Annotation>> mirrored =
      new ConcurrentHashMap<>();

  StatelessHttpTransport(HttpClientMcpTransport transport) {
    this.transport = transport;
  }

  Mono<JsonNode> send(String method, ObjectNode params) {
    McpTransportRequest.Builder request =
        McpTransportRequest.builder(
            new JsonRpc.JSONRPCRequest(method, ids.incrementAndGet(), params), Connection.MODERN);
    if (method.equals("tools/call")) {
      String tool = params.path("name").asString("");
      request.name(tool).paramHeaders(headersOf(tool, params.path("arguments")));
    }
    return transport
        .exchange(request.build())
        .ofType(JsonRpc.JSONRPCResponse.class)
        .next()
        .switchIfEmpty(
            Mono.error(
                () ->
                    new ToolError(
                        ErrorCode.NETWORK, "It ended its answer early. Try again later.")))
        .map(StatelessHttpTransport::resultOf)
        .doOnNext(this::noteTools);
  }

  private static JsonNode resultOf(JsonRpc.JSONRPCResponse response) {
    var error = response.error();
    if (error != null) {
      throw McpError.builder(error.code()).message(error.message()).data(error.data()).build();
    }
    return JsonRpcMessages.sdkMapper().convertValue(response.result(), JsonNode.class);
  }

  /** The protocol has a client leave out a tool whose headers cannot be sent. */
  private void noteTools(JsonNode result) {
    if (result.path("tools") instanceof ArrayNode tools) {
      tools.removeIf(tool -> !note(tool));
    }
  }

  private boolean note(JsonNode tool) {
    String name = tool.path("name").asString("");
    if (name.isBlank() || !(tool.path("inputSchema") instanceof ObjectNode schema)) {
      return !name.isBlank();
    }
    ToolParamHeaderAnnotations headers =
        ToolParamHeaderAnnotations.parse(
            JsonRpcMessages.sdkMapper()
                .convertValue(
                    Json.object().put("name", name).set("inputSchema", schema),
                    McpSchema.Tool.class));
    mirrored.put(name, headers.valid());
    return headers.isValid();
  }

  private Map<String, String> headersOf(String tool, JsonNode arguments) {
    Map<String, String> headers = new TreeMap<>();
    for (var header : mirrored.getOrDefault(tool, List.of())) {
      JsonNode value = arguments;
      for (String step : header.path()) {
        value = value.path(step);
      }
      if (value.isValueNode() && !value.isNull()) {
        headers.put(header.name(), value.asString());
      }
    }
    return headers;
  }
}
