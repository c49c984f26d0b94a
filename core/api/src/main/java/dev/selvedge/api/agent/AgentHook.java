package dev.selvedge.api.agent;

import dev.selvedge.api.ToolReply;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a toolset adds to the agent's conversations, besides tools. Several conversations may call
 * it at once. It throws nothing: what goes wrong is a {@link Reaction#notices notice}.
 */
public interface AgentHook {
  /**
   * The conversation in which something happens.
   *
   * @param sessionId also the {@code connection} of every call that the conversation makes
   * @param platform {@code cli}, {@code acp}, or the name of a channel
   * @param chat names the chat, schedule or webhook that must learn nothing of the others, in a
   *     word fit to name a folder; empty where the home's owner is speaking
   */
  record Scene(String sessionId, String model, String platform, String chat) {
    public Scene(String sessionId, String model, String platform) {
      this(sessionId, model, platform, "");
    }

    /** As {@link dev.selvedge.api.Caller#conversation}. */
    public String conversation() {
      return sessionId.split("/", 2)[0];
    }

    public boolean isSubAgent() {
      return sessionId.contains("/");
    }
  }

  /**
   * The answer to a moment.
   *
   * @param context before a turn: text for the model to read with the user's message
   * @param veto before a tool call: why it must not be made
   * @param notices for the person, not the model
   */
  record Reaction(String context, @Nullable String veto, List<String> notices) {
    public static final Reaction NONE = new Reaction("", null, List.of());
  }

  /** A message for a conversation, from {@code user} or {@code assistant}. */
  record Remark(String role, String content) {}

  /** Calls tools as the conversation's model would, with the same approvals. */
  @FunctionalInterface
  interface Tools {
    /** As {@link dev.selvedge.api.Call#callTool}. */
    ToolReply call(String name, JsonNode arguments);
  }

  /** Text for the system prompt. It is asked for at each turn, and should seldom change. */
  default String prompt(Scene scene) {
    return "";
  }

  default Reaction on(Scene scene, AgentEvent moment) {
    return Reaction.NONE;
  }

  /** Hands over, once, the messages that wait to enter a conversation. */
  default List<Remark> takeRemarks(Scene scene) {
    return List.of();
  }

  /** One line of help for each slash command, by its name without the slash. */
  default Map<String, String> commands() {
    return Map.of();
  }

  /** Runs one of {@link #commands}, and returns what to show the person. */
  default Optional<String> command(Scene scene, String name, String arguments) {
    return Optional.empty();
  }

  /** The same, for a command that may call tools. */
  default Optional<String> command(Scene scene, String name, String arguments, Tools tools) {
    return command(scene, name, arguments);
  }
}
