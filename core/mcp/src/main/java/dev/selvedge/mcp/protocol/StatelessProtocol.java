package dev.selvedge.mcp.protocol;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Caller;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.ServerInfo;
import dev.selvedge.mcp.methods.ToolResultFormat;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers protocol 2026-07-28 with the SDK's server. That server fixes its instructions and
 * capabilities when it is built, so there is one for each {@link ServerInfo} that callers have.
 */
public final class StatelessProtocol implements McpRequestManager {
  static final String CALLER = Caller.class.getName();
  static final String FORM = ToolResultFormat.class.getName();
  static final String FLIGHT = InFlightRequests.Flight.class.getName();

  private final McpMethods methods;
  private final RequestStateCodec states;
  private final Map<ServerInfo, McpServer> servers = new ConcurrentHashMap<>();

  /** {@code stateKey} signs what a client carries between rounds; replicas must share it. */
  public StatelessProtocol(McpMethods methods, byte[] stateKey) {
    this.methods = methods;
    this.states =
        HmacRequestStateCodec.builder()
            .key(stateKey)
            .principalExtractor(context -> callerIn(context).id())
            .jsonMapper(JsonRpcMessages.sdkMapper())
            .build();
  }

  /** What one of the SDK's transports must pass along with a request. */
  public static McpTransportContext contextFor(Caller caller, ToolResultFormat form) {
    return McpTransportContext.create(Map.of(CALLER, caller, FORM, form));
  }

  /** Answers on this thread, sending progress through the flight. */
  public ObjectNode answer(
      JsonNode request, Caller caller, ToolResultFormat form, InFlightRequests.Flight flight) {
    McpTransportContext context =
        McpTransportContext.create(Map.of(CALLER, caller, FORM, form, FLIGHT, flight));
    JsonRpc.JSONRPCRequest typed =
        JsonRpcMessages.MAPPER.treeToValue(request, JsonRpc.JSONRPCRequest.class);
    return JsonRpcMessages.MAPPER.valueToTree(
        switch (requireNonNull(handleBlocking(context, typed).block())) {
          case McpTransportResponse.Result result -> result.response();
          case McpTransportResponse.Error error -> error.response();
          default -> throw new IllegalStateException("A request with a flight is never streamed");
        });
  }

  @Override
  public Mono<McpTransportResponse> handle(
      McpTransportContext context, JsonRpc.JSONRPCRequest request) {
    return serverFor(context).handle(context, request);
  }

  @Override
  public Mono<McpTransportResponse> handleBlocking(
      McpTransportContext context, JsonRpc.JSONRPCRequest request) {
    return serverFor(context).handleBlocking(context, request);
  }

  @Override
  public Mono<Void> handleNotification(
      McpTransportContext context, JsonRpc.JSONRPCNotification notification) {
    return Mono.empty();
  }

  private McpServer serverFor(McpTransportContext context) {
    return servers.computeIfAbsent(
        methods.profile(callerIn(context)),
        profile ->
            McpServer.builder()
                .serverInfo(
                    McpSchema.Implementation.builder(ServerInfo.NAME, profile.version())
                        .title(ServerInfo.TITLE)
                        .build())
                .instructions(profile.instructions().isEmpty() ? null : profile.instructions())
                .jsonMapper(JsonRpcMessages.sdkMapper())
                .requestStateCodec(states)
                .feature(new SdkRequestAdapter(methods, profile))
                .build());
  }

  private static Caller callerIn(McpTransportContext context) {
    return (Caller) requireNonNull(context.get(CALLER));
  }
}
