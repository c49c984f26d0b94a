package dev.selvedge.mcp.protocol;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.mcp.methods.RequestContext;
import dev.selvedge.mcp.methods.ServerInfo;
import dev.selvedge.mcp.methods.ToolResultFormat;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncNotifier;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import reactor.core.publisher.Mono;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.node.ObjectNode;

/**
 * Hands the SDK's requests to {@link McpMethods}. The SDK's own tool feature would check arguments
 * first, and a caller would then miss the Dispatcher's messages and its error document.
 */
final class SdkRequestAdapter implements McpFeature {
  private static final Set<String> MAY_ASK = Set.of("tools/call", "prompts/get", "resources/read");
  private static final Set<String> NEVER_CACHED =
      Set.of("tools/call", "prompts/get", "completion/complete");

  private final McpMethods methods;
  private final ServerInfo profile;

  SdkRequestAdapter(McpMethods methods, ServerInfo profile) {
    this.methods = methods;
    this.profile = profile;
  }

  @Override
  public Set<String> methods() {
    return profile.methods();
  }

  @Override
  public Set<String> inputRequiredMethods() {
    return MAY_ASK;
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder builder) {
    builder.tools(false);
    if (profile.hasPrompts()) {
      builder.prompts(false).completions();
    }
    if (profile.hasResources()) {
      builder.resources(false, false);
    }
    profile
        .extensions()
        .forEach(
            (id, settings) ->
                builder.extension(
                    id,
                    JsonRpcMessages.MAPPER.convertValue(
                        settings, new TypeReference<Map<String, Object>>() {})));
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext request, Object given) {
    ObjectNode params = JsonRpcMessages.MAPPER.valueToTree(given);
    if (request.transportContext().get(StatelessProtocol.FLIGHT)
        instanceof InFlightRequests.Flight flight) {
      return Mono.just(
          McpAsyncResponse.result(answer(request, params, ProgressNotices.of(params, flight))));
    }
    if (request.progressToken() == null) {
      return Mono.just(McpAsyncResponse.result(answer(request, params, Progress.NONE)));
    }
    return Mono.just(McpAsyncResponse.streaming(notifier -> stream(request, params, notifier)));
  }

  /** Uses a thread of its own, since a scheduler would interrupt the handler on a cancellation. */
  private Mono<McpSchema.Result> stream(
      McpRequestContext request, ObjectNode params, McpAsyncNotifier notifier) {
    return Mono.create(
        sink -> {
          AtomicBoolean cancelled = new AtomicBoolean();
          sink.onCancel(() -> cancelled.set(true));
          Progress progress =
              new ProgressNotices(
                  params,
                  notice -> notifier.notify(ProgressNotices.METHOD, notice).block(),
                  cancelled::get);
          Thread.ofPlatform()
              .daemon()
              .name("mcp-stream")
              .start(
                  () -> {
                    try {
                      sink.success(answer(request, params, progress));
                    } catch (RuntimeException | Error e) {
                      sink.error(e);
                    }
                  });
        });
  }

  private McpSchema.Result answer(McpRequestContext request, ObjectNode params, Progress progress) {
    String method = request.method();
    Caller caller =
        (Caller) requireNonNull(request.transportContext().get(StatelessProtocol.CALLER));
    ToolResultFormat form =
        (ToolResultFormat) requireNonNull(request.transportContext().get(StatelessProtocol.FORM));
    StatelessElicitation rounds =
        new StatelessElicitation(
            MAY_ASK.contains(method) && request.clientCapabilities().supportsElicitationForm(),
            params);
    try {
      ObjectNode result =
          methods.answer(method, params, new RequestContext(caller, progress, rounds, form));
      if (!NEVER_CACHED.contains(method)) {
        result.putIfAbsent("ttlMs", result.numberNode(0));
        result.putIfAbsent("cacheScope", result.stringNode("private"));
      }
      return rounds
          .openQuestion()
          .orElse(new Complete(result.put("resultType", McpSchema.ResultType.COMPLETE)));
    } catch (McpException e) {
      return rounds.openQuestion().orElseThrow(() -> e);
    }
  }

  /** A result that is already JSON. */
  record Complete(@JsonValue ObjectNode tree) implements McpSchema.Result {
    @Override
    public String resultType() {
      return McpSchema.ResultType.COMPLETE;
    }

    @Override
    public Map<String, Object> meta() {
      return Map.of();
    }
  }
}
