package dev.selvedge.agent.model;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a failed request means for the next one.
 *
 * @param passing whether the same request may well succeed
 * @param overflow whether the conversation is too long for the model
 * @param rejected whether the provider objects to something in the request
 */
public record RequestFailure(
    String cause,
    boolean passing,
    boolean overflow,
    boolean rejected,
    @Nullable Long retryAfterMs) {
  /** Providers share no code for this, only phrases. */
  private static final Pattern OVERFLOW =
      Pattern.compile(
          "(prompt|input) (is )?too long|context[ _](window|length|size|limit)|maximum prompt"
              + " length|prompt exceeds max|input token count|model token limit|reduce the length"
              + " of the messages",
          Pattern.CASE_INSENSITIVE);

  /** How an error within a stream says what a status of 400 would. */
  private static final Pattern OBJECTION = Pattern.compile("invalid_|image_|code\":\\s*400");

  public static RequestFailure of(ToolError error) {
    return error.details().orElse(null) instanceof RequestFailure requestFailure
        ? requestFailure
        : new RequestFailure(error.getMessage(), false, false, false, null);
  }

  /** The connection failed, or the reply was not whole. */
  static ToolError broken(ErrorCode code, String cause, String advice) {
    return new ToolError(code, cause + " " + advice)
        .withDetails(new RequestFailure(cause, true, false, false, null));
  }

  static ToolError overflowed(String cause) {
    return ToolError.tooLarge(cause + " Send less, or start a new conversation.")
        .withDetails(new RequestFailure(cause, false, true, false, null));
  }

  /** The provider reported an error after its reply had begun. */
  static ToolError inStream(Provider provider, String error) {
    String cause = "The reply of " + provider.name() + " broke off" + reasonIn(error);
    return OVERFLOW.matcher(error).find()
        ? overflowed(cause)
        : new ToolError(ErrorCode.UNAVAILABLE, cause + " Try later, or set model.fallback.")
            .withDetails(
                new RequestFailure(cause, true, false, OBJECTION.matcher(error).find(), null));
  }

  /** The provider answered with an error status. */
  static ToolError refused(Provider provider, int status, String body, @Nullable Duration wait) {
    String cause = provider.name() + " answered " + status + reasonIn(body);
    boolean overflow = status == 413 || (status != 429 && OVERFLOW.matcher(body).find());
    boolean passing =
        !overflow
            && (status == 408
                || status >= 500
                // Groq's answer to a malformed call of its model.
                || body.contains("tool_use_failed")
                || (status == 429 && !body.contains("insufficient_quota")));
    ToolError error =
        switch (status) {
          case 401, 403 ->
              new ToolError(
                  ErrorCode.UNAUTHENTICATED,
                  cause
                      + " Check "
                      + provider.keyNames().stream()
                          .findFirst()
                          .orElse("its api_key_env under `providers`")
                      + ".");
          case 404 ->
              ToolError.notFound(
                  cause + " Check the model's name, and the address " + provider.baseUrl() + ".");
          case 429 ->
              new ToolError(
                  ErrorCode.RATE_LIMITED,
                  cause
                      + (wait == null
                          ? " Try later, or check the account's quota."
                          : " Try again in " + Units.duration(wait) + "."));
          default ->
              overflow
                  ? ToolError.tooLarge(cause + " Send less, or start a new conversation.")
                  : passing
                      ? new ToolError(
                          ErrorCode.UNAVAILABLE, cause + " Try later, or set model.fallback.")
                      : ToolError.invalid(cause + " Check the model's name and settings.");
        };
    return error.withDetails(
        new RequestFailure(
            cause,
            passing,
            overflow,
            !overflow && Set.of(400, 404, 422, 500).contains(status),
            wait == null ? null : wait.toMillis()));
  }

  private static String reasonIn(String body) {
    String reason = body.stripLeading().startsWith("<") ? "" : body;
    try {
      reason =
          Json.parse(body, "The reply").findValues("message").stream()
              .filter(JsonNode::isString)
              .map(JsonNode::asString)
              .findFirst()
              .orElse(body);
      // OpenRouter passes on the words of the provider behind it.
      reason +=
          Json.parse(body, "The reply")
              .at("/error/metadata/raw")
              .asStringOpt()
              .map(" "::concat)
              .orElse("");
    } catch (ToolError _) {
      // Not JSON, so the text itself is the reason.
    }
    reason =
        Texts.shorten(CredentialRedactor.redact(ControlCodes.oneLine(reason)), 400)
            .replaceFirst("\\.$", "");
    return reason.isEmpty() ? "." : ": " + reason + ".";
  }
}
