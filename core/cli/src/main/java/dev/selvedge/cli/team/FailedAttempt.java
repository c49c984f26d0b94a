package dev.selvedge.cli.team;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.RetryAfter;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** An attempt to call a server that gave no result, and what that says about trying again. */
record FailedAttempt(
    ErrorDocument document, FailedAttempt.Kind kind, Optional<Duration> retryAfter) {
  enum Kind {
    /** The server never began the work, so any call can be sent again. */
    NOT_STARTED,
    /** The work may or may not have been done. */
    UNCERTAIN,
    /** Another attempt would end the same way. */
    FINAL
  }

  static FailedAttempt of(ServerResponse response, String address) {
    int status = response.status();
    ErrorDocument document =
        documentIn(response.body()).orElseGet(() -> ErrorDocument.of(foreign(status, address)));
    JsonNode details = document.error().details();
    boolean shed =
        status == 429
            || (status == 503 && details != null && details.path("not_started").asBoolean(false));
    if (status == 401) {
      document = adding(document, "Sign in with `selvedge auth login " + address + "`.");
    }
    return new FailedAttempt(
        document,
        shed ? Kind.NOT_STARTED : status >= 500 ? Kind.UNCERTAIN : Kind.FINAL,
        response.retryAfter().flatMap(value -> RetryAfter.read(value, Instant.now())));
  }

  static FailedAttempt of(HttpFailure failure, String address) {
    return switch (failure.kind()) {
      case UNKNOWN_HOST, UNREACHABLE ->
          of(
              Kind.NOT_STARTED,
              ErrorCode.NETWORK,
              address
                  + " cannot be reached. Check the address and your network, or work without it by"
                  + " passing --server local.");
      case INVALID ->
          of(
              Kind.FINAL,
              ErrorCode.VALIDATION,
              "The call was not sent: " + failure.getMessage() + ".");
      case UNTRUSTED ->
          of(
              Kind.FINAL,
              ErrorCode.NETWORK,
              "No trusted connection could be made to "
                  + address
                  + ". If its certificate is your own authority's, add that to the JDK's trust"
                  + " store.");
      case TIMEOUT ->
          of(Kind.FINAL, ErrorCode.TIMEOUT, address + " took too long to answer. Try again later.");
      case TOO_LARGE, BROKEN ->
          of(
              Kind.UNCERTAIN,
              ErrorCode.NETWORK,
              "The connection to " + address + " broke before an answer came.");
    };
  }

  private static FailedAttempt of(Kind kind, ErrorCode code, String message) {
    return new FailedAttempt(
        ErrorDocument.of(new ToolError(code, message)), kind, Optional.empty());
  }

  /** The failure, with what was done about it and what is left to the user. */
  ErrorDocument explained(int attempts, boolean onlyReads) {
    if (kind == Kind.UNCERTAIN && !onlyReads) {
      return adding(
          document,
          "It may have been done all the same, so it was not sent again. Check before you repeat"
              + " it.");
    }
    if (attempts > 1) {
      return adding(document, "It was tried " + attempts + " times.");
    }
    return retryAfter
        .filter(_ -> document.error().details() == null)
        .map(pause -> adding(document, "Try again in " + Units.duration(pause) + "."))
        .orElse(document);
  }

  private static Optional<ErrorDocument> documentIn(String body) {
    try {
      ErrorDocument document = Json.read(body, ErrorDocument.class);
      ErrorCode.valueOf(document.error().code());
      return Optional.of(adding(document, ""));
    } catch (ToolError | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** An answer from a proxy, or from something that is not Selvedge. */
  private static ToolError foreign(int status, String address) {
    String answered = address + " answered HTTP " + status;
    return switch (status) {
      case 401 -> new ToolError(ErrorCode.UNAUTHENTICATED, answered + ".");
      case 403 ->
          ToolError.forbidden(
              answered + ": something in front of the server refuses you. Ask its operator.");
      case 413 ->
          ToolError.tooLarge(answered + ": the request is too large for its proxy. Send less.");
      case 429 -> new ToolError(ErrorCode.RATE_LIMITED, answered + ": too many requests.");
      default ->
          status >= 500
              ? new ToolError(
                  ErrorCode.UNAVAILABLE, answered + ": the server is down or restarting.")
              : new ToolError(
                  ErrorCode.NETWORK,
                  answered
                      + ", which no Selvedge server would. Check the address; redirects are not"
                      + " followed.");
    };
  }

  private static ErrorDocument adding(ErrorDocument document, String sentence) {
    ErrorDocument.Problem problem = document.error();
    String message =
        (Texts.shorten(ControlCodes.strip(problem.message()), 4_000) + " " + sentence).strip();
    return new ErrorDocument(
        new ErrorDocument.Problem(problem.code(), message, problem.requestId(), problem.details()));
  }
}
