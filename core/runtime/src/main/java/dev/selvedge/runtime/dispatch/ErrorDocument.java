package dev.selvedge.runtime.dispatch;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A failure, in the one form that every surface gives it. */
public record ErrorDocument(Problem error) {
  private static final int MAX_MESSAGE = 4_000;

  /** What went wrong. */
  public record Problem(
      String code,
      String message,
      @JsonProperty("requestId") String requestId,
      @Nullable JsonNode details) {}

  /** For a failure that happened before any call had begun. */
  public static ErrorDocument of(ToolError error) {
    return of(error, newRequestId(), "");
  }

  static ErrorDocument of(ToolError error, String requestId, String advice) {
    String message =
        Texts.shorten(
            CredentialRedactor.redact(ControlCodes.strip(error.getMessage())), MAX_MESSAGE);
    JsonNode details = error.details().map(Json::tree).map(Redactor::redactAll).orElse(null);
    return new ErrorDocument(
        new Problem(
            error.code().name(),
            advice.isEmpty() ? message : message + " " + advice,
            requestId,
            details));
  }

  public ErrorCode code() {
    return ErrorCode.valueOf(error.code());
  }

  /** An id tells calls apart; it is no secret, and grants nothing. */
  static String newRequestId() {
    return "req_" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }
}
