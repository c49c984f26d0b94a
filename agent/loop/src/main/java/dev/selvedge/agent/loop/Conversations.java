package dev.selvedge.agent.loop;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The open conversations, so that a tool can find the one that is calling it. */
public final class Conversations {
  private final Map<String, Conversation> open = new ConcurrentHashMap<>();

  void add(Conversation conversation) {
    if (open.putIfAbsent(conversation.id(), conversation) != null) {
      throw ToolError.conflict("Conversation " + conversation.id() + " is open already.");
    }
  }

  /** Returns whether it was still open. */
  boolean remove(Conversation conversation) {
    return open.remove(conversation.id(), conversation);
  }

  Conversation of(Call call) {
    return Optional.ofNullable(open.get(call.caller().connection()))
        .orElseThrow(
            () ->
                ToolError.forbidden(
                    "Only the agent can use this tool, in a conversation. Start one with `selvedge"
                        + " agent`."));
  }
}
