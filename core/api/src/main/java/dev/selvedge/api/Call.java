package dev.selvedge.api;

import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** One call in flight, as its handler sees it. */
public interface Call {
  /** How deep calls may be nested in one another. */
  int MAX_DEPTH = 4;

  Caller caller();

  /** Names this call in errors and in the event log. */
  String requestId();

  Progress progress();

  /** Whoever can be asked a question during this call. */
  default UserPrompter person() {
    return UserPrompter.ABSENT;
  }

  /**
   * Goes on only with the user's consent. They are asked at a terminal or through their host, and
   * otherwise the preview's fallback decides. Call it before any side effect, outside transactions.
   */
  default void confirm(Preview preview) {
    tryToConfirm(preview)
        .ifPresent(
            refusal -> {
              throw preview.error(refusal);
            });
  }

  /** As {@link #confirm}, for a tool whose result tells of a refusal. Empty means consent. */
  Optional<Preview.Refusal> tryToConfirm(Preview preview);

  /**
   * Uses one unit of a daily allowance, for a costly extra that the call can do without. False
   * means that the caller has none left. Local callers have no allowances.
   */
  default boolean spend(Setting<Integer> allowance) {
    return true;
  }

  /** Does the costly part of a tool that meters itself, for one unit of the caller's allowance. */
  default <T> T metered(Supplier<T> work) {
    return work.get();
  }

  /**
   * Calls another tool through every guard, as the same caller and with the same person.
   *
   * @return its text for a model, and its output record as JSON
   * @throws ToolError if it is refused or fails, or is nested over {@link #MAX_DEPTH} deep
   */
  default ToolReply callTool(String name, JsonNode arguments) {
    throw ToolError.forbidden("No other tool can be called from here.");
  }

  /** The team server, for a tool that runs on this machine and needs what the server holds. */
  default Optional<TeamServer> teamServer() {
    return Optional.empty();
  }

  /** Stores these facts with the call's event. Arguments and results are never stored otherwise. */
  void describeEvent(Record facts);

  /** Puts a finished step of this call on the audit trail. */
  void audit(Record facts);

  /**
   * Puts a change on the audit trail, durably, before it is made. If this throws, do not make it.
   */
  void auditBeforeActing(Record facts);
}
