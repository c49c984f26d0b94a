package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The result of a write: its reply, or the change that was not sent. */
record WriteOutcome(
    Status status,
    @Nullable Integer httpStatus,
    @Nullable JsonNode headers,
    @Nullable JsonNode body,
    @Nullable String truncated,
    @Nullable String confirmation,
    @Nullable Long expiresInSeconds,
    @Nullable ObjectNode change,
    String note) {
  enum Status {
    DONE,
    CONFIRMATION_REQUIRED,
    DECLINED
  }

  static WriteOutcome done(TrimmedResponse reply) {
    return new WriteOutcome(
        Status.DONE,
        reply.httpStatus(),
        reply.headers(),
        reply.body(),
        reply.truncated(),
        null,
        null,
        null,
        reply.note());
  }

  static WriteOutcome awaiting(String code, ObjectNode change) {
    return unsent(
        code,
        change,
        "Nothing was sent. Show the user this change, with its risk and warnings. Only once they"
            + " approve, repeat the identical call with this confirmation.");
  }

  static WriteOutcome declined(ObjectNode change) {
    return unsent(
        null, change, "The user declined, and nothing was sent. Do not try again unless they ask.");
  }

  private static WriteOutcome unsent(@Nullable String code, ObjectNode change, String note) {
    Status status = code == null ? Status.DECLINED : Status.CONFIRMATION_REQUIRED;
    Long life = code == null ? null : Preview.CODE_LIFETIME.toSeconds();
    return new WriteOutcome(status, null, null, null, null, code, life, change, note);
  }

  Optional<ToolError> shortfall() {
    return switch (status) {
      case DONE -> Optional.empty();
      case CONFIRMATION_REQUIRED ->
          Optional.of(
              new ToolError(
                  ErrorCode.CONFIRMATION_REQUIRED,
                  "Nothing was sent. To send it, repeat the command with --confirmation "
                      + confirmation));
      case DECLINED ->
          Optional.of(new ToolError(ErrorCode.CONFIRMATION_REQUIRED, "Nothing was sent."));
    };
  }

  View view() {
    if (change != null) {
      return status == Status.DECLINED ? new View() : new View().verbatim(ChangeText.of(change));
    }
    View view = TrimmedResponse.viewOf(requireNonNull(httpStatus), body, truncated);
    if (headers != null) {
      headers.forEachEntry((name, value) -> view.line(name + ": " + value.asString("")));
    }
    return view;
  }
}
