package dev.selvedge.agent.proxy;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.AgentLog;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.agent.model.Models;
import dev.selvedge.agent.model.RequestFailure;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.server.http.Exchange;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves the providers, not the agent: a client's tools pass through and are never run here. */
public final class ModelProxy implements Consumer<Exchange> {
  private static final int REMEMBERED_THOUGHTS = 1_000;

  private final Agent agent;
  private final Function<String, Optional<JsonServer.Holder>> holderOfKey;
  private final SequencedMap<String, Message.Thought> thoughts = new LinkedHashMap<>();

  public ModelProxy(Agent agent, Function<String, Optional<JsonServer.Holder>> holderOfKey) {
    this.agent = agent;
    this.holderOfKey = holderOfKey;
  }

  @Override
  public void accept(Exchange exchange) {
    JsonServer.admit(exchange, holderOfKey);
    try {
      route(exchange);
    } catch (ToolError error) {
      Long wait = RequestFailure.of(error).retryAfterMs();
      if (wait != null) {
        exchange.with("Retry-After", String.valueOf(Math.ceilDiv(wait, 1000)));
      }
      // A provider's refusal of our key is not the client's fault.
      boolean upstream = error.code() == ErrorCode.UNAUTHENTICATED;
      exchange.sendJson(
          upstream ? 502 : RequestFailure.of(error).overflow() ? 400 : error.code().httpStatus(),
          JsonServer.problem(error));
    }
  }

  private void route(Exchange exchange) {
    switch (exchange.method() + " " + exchange.path()) {
      case "GET /v1/models" ->
          exchange.sendJson(200, JsonServer.modelList(agent.models().suggestions()));
      case "POST /v1/chat/completions" -> complete(exchange);
      default ->
          throw ToolError.notFound(
              "This proxy answers only POST /v1/chat/completions and GET /v1/models.");
    }
  }

  private void complete(Exchange exchange) {
    CompletionRequest request = JsonServer.body(exchange, CompletionRequest.class);
    ModelRequest prompt = request.prompt(this::recall);
    Model model = modelFor(request.model());
    new CompletionResponder(exchange, request, agent.core().environment().clock().instant())
        .run(model, prompt)
        .ifPresent(
            answer -> {
              remember(answer.message());
              agent
                  .agentLog()
                  .write(
                      AgentLog.Level.INFO, "proxy", model.id() + ": " + answer.usage().summary());
            });
  }

  /** A name without a provider is looked for at the usual model's. */
  private Model modelFor(String name) {
    Models models = agent.models();
    if (name.contains("/")) {
      return models.named(name);
    }
    Model usual = models.chosen(null);
    return name.equals("default") ? usual : models.named(usual.provider().name() + "/" + name);
  }

  private synchronized void remember(Message.Assistant message) {
    if (message.thought() != null && !message.calls().isEmpty()) {
      thoughts.put(message.calls().getFirst().id(), message.thought());
      if (thoughts.size() > REMEMBERED_THOUGHTS) {
        thoughts.pollFirstEntry();
      }
    }
  }

  private synchronized Message.@Nullable Thought recall(String callId) {
    return thoughts.get(callId);
  }
}
