package dev.selvedge.agent.proxy;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelReply;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.server.http.EventStream;
import dev.selvedge.server.http.Exchange;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers one request, at once or as a stream of chunks. */
final class CompletionResponder implements Model.Observer {
  private final Exchange exchange;
  private final EventStream events;
  private final CompletionRequest request;
  private final long created;
  private final String id = "chatcmpl-" + UUID.randomUUID();
  private final Cancellation cancellation = new Cancellation();
  private volatile boolean begun;
  private volatile @Nullable String brokenBy;

  CompletionResponder(Exchange exchange, CompletionRequest request, Instant now) {
    this.exchange = exchange;
    this.events = new EventStream(exchange, true);
    this.request = request;
    this.created = now.getEpochSecond();
  }

  /** Empty if the stream broke, which the client has then been told. */
  Optional<ModelReply> run(Model model, ModelRequest prompt) {
    ModelReply answer;
    try {
      answer = model.ask(prompt, this, cancellation);
    } catch (ToolError e) {
      if (!begun) {
        throw e;
      }
      send(
          Json.compact(
              JsonServer.problem(
                  brokenBy == null ? e : new ToolError(ErrorCode.NETWORK, brokenBy))));
      return Optional.empty();
    }
    String finish = JsonShape.nameOf(answer.finish());
    ObjectNode message = Json.object();
    for (Message.ToolCall call : answer.message().calls()) {
      ArrayNode calls = message.withArrayProperty("tool_calls");
      int index = calls.size();
      calls
          .addObject()
          .put("index", index)
          .put("id", call.id())
          .put("type", "function")
          .putObject("function")
          .put("name", call.tool())
          .put("arguments", call.arguments().isBlank() ? "{}" : call.arguments());
    }
    if (!request.stream()) {
      String text = answer.message().text();
      message
          .put("role", "assistant")
          .put("content", text.isEmpty() && !answer.message().calls().isEmpty() ? null : text);
      exchange.sendJson(
          200, withUsage(envelope("chat.completion", "message", message, finish), answer.usage()));
      return Optional.of(answer);
    }
    chunk(message, null);
    chunk(Json.object(), finish);
    if (request.streamOptions() != null && request.streamOptions().includeUsage()) {
      ObjectNode last =
          withUsage(envelope("chat.completion.chunk", "delta", message, null), answer.usage());
      last.putArray("choices");
      send(Json.compact(last));
    }
    send("[DONE]");
    return Optional.of(answer);
  }

  @Override
  public void text(String piece) {
    if (request.stream()) {
      chunk(Json.object().put("content", piece), null);
    }
  }

  /** What a client has been sent cannot be taken back, so a second attempt would double it. */
  @Override
  public void retrying(String why) {
    if (begun) {
      brokenBy = "The provider's reply broke off. Send the request again.";
      cancellation.cancel();
    }
  }

  private void chunk(ObjectNode delta, @Nullable String finish) {
    send(
        Json.compact(
            envelope(
                "chat.completion.chunk",
                "delta",
                begun ? delta : delta.put("role", "assistant"),
                finish)));
  }

  private ObjectNode envelope(
      String kind, String field, ObjectNode message, @Nullable String finish) {
    ObjectNode envelope =
        Json.object()
            .put("id", id)
            .put("object", kind)
            .put("created", created)
            .put("model", request.model());
    envelope
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", finish)
        .set(field, message);
    return envelope;
  }

  private static ObjectNode withUsage(ObjectNode envelope, TokenUsageTotals usage) {
    envelope
        .putObject("usage")
        .put("prompt_tokens", usage.inputTokens())
        .put("completion_tokens", usage.outputTokens())
        .put("total_tokens", usage.inputTokens() + usage.outputTokens())
        .putObject("prompt_tokens_details")
        .put("cached_tokens", usage.cachedTokens());
    return envelope;
  }

  private synchronized void send(String data) {
    begun = true;
    if (!events.write("data: " + data + "\n\n")) {
      // The client has gone, and nobody should pay for the rest.
      cancellation.cancel();
    }
  }
}
