package dev.selvedge.agent.model;

import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gathers one streamed reply, in no provider's dialect. */
final class ReplyBuilder {
  /** A tool call whose pieces are still coming. */
  static final class Call {
    String id = "";
    String tool = "";
    final StringBuilder arguments = new StringBuilder();
  }

  /** See {@link Message.Thought}. */
  final List<ObjectNode> parts = new ArrayList<>();

  @Nullable String prefix;
  ModelReply.@Nullable Finish finish;
  long sent;
  long cached;
  long stored;
  long received;

  private final Model.Observer observer;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder thinking = new StringBuilder();
  private final List<Call> calls = new ArrayList<>();

  ReplyBuilder(Model.Observer observer) {
    this.observer = observer;
  }

  /** A cancelled request is left behind, interrupted, and must show nothing more. */
  void text(String piece) {
    if (!piece.isEmpty() && !Thread.currentThread().isInterrupted()) {
      text.append(piece);
      observer.text(piece);
    }
  }

  void thinking(String piece) {
    if (!piece.isEmpty() && !Thread.currentThread().isInterrupted()) {
      thinking.append(piece);
      observer.thinking(piece);
    }
  }

  Call call(String id, String tool) {
    Call call = new Call();
    call.id = id;
    call.tool = tool;
    calls.add(call);
    return call;
  }

  int positionOf(Call call) {
    return calls.indexOf(call);
  }

  ModelReply build(Model model, ModelReply.Finish ending) {
    Set<String> ids = new HashSet<>();
    List<Message.ToolCall> made = new ArrayList<>();
    for (Call call : calls) {
      String tool = call.tool.strip().replaceAll("[^\\w-]", "_");
      made.add(
          new Message.ToolCall(
              call.id.isBlank() || !ids.add(call.id)
                  ? "call_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())
                  : call.id,
              tool.isEmpty() ? "unnamed" : Texts.head(tool, 64),
              call.arguments.toString()));
    }
    Message.Thought thought =
        thinking.isEmpty() && parts.isEmpty()
            ? null
            : new Message.Thought(
                model.id(),
                thinking.toString(),
                model.provider().wire(),
                List.copyOf(parts),
                prefix);
    return new ModelReply(
        new Message.Assistant(text.toString(), List.copyOf(made), thought),
        ending == ModelReply.Finish.STOP && !made.isEmpty() ? ModelReply.Finish.TOOL_CALLS : ending,
        model.facts().charge(sent, cached, stored, received));
  }
}
