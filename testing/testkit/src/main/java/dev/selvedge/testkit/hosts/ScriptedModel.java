package dev.selvedge.testkit.hosts;

import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.hosts.NetworkNamespace.Request;
import dev.selvedge.testkit.hosts.NetworkNamespace.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Answers one turn's requests from a script, and records them. */
final class ScriptedModel {
  private final ModelDialect dialect;
  private final BiFunction<ModelAction, JsonNode, Optional<ModelDialect.HostCall>> callFor;
  private final Function<List<String>, ModelAction> script;
  private final List<JsonNode> requests = new ArrayList<>();
  private final List<String> results = new ArrayList<>();
  private @Nullable Throwable failure;

  ScriptedModel(
      ModelDialect dialect,
      BiFunction<ModelAction, JsonNode, Optional<ModelDialect.HostCall>> callFor,
      Function<List<String>, ModelAction> script) {
    this.dialect = dialect;
    this.callFor = callFor;
    this.script = script;
  }

  synchronized Response answer(Request request) {

    String path = request.target().replaceFirst("\\?.*", "");
    if (path.endsWith("/count_tokens") || path.endsWith(":countTokens")) {
      int tokens = request.body().length() / 4;
      return new Response(
          200,
          "application/json",
          "{\"input_tokens\":%d,\"totalTokens\":%d}".formatted(tokens, tokens));
    }
    if (!dialect.streamsAt(path)) {
      return new Response(404, "application/json", "{}");
    }
    JsonNode body = JsonMapper.shared().readTree(request.body());
    Optional<ModelDialect.HostCall> call = Optional.empty();
    if (dialect.offersTools(body)) {
      requests.add(body);
      dialect.toolResults(body).stream().skip(results.size()).toList().forEach(results::add);
      try {
        call = callFor.apply(script.apply(List.copyOf(results)), body);
      } catch (RuntimeException | AssertionError e) {
        failure = e;
      }
    }
    return new Response(
        200, "text/event-stream", dialect.stream(call, String.valueOf(requests.size())));
  }

  synchronized HostTurn turn(Run run) {
    if (failure != null) {
      throw new AssertionError("The script could not go on after " + results, failure);
    }
    return new HostTurn(List.copyOf(requests), List.copyOf(results), run);
  }
}
