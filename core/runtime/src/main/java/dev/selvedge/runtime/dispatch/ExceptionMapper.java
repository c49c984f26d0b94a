package dev.selvedge.runtime.dispatch;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.HeapLimit;
import dev.selvedge.formats.text.CredentialRedactor;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever was thrown into something that a caller can read. */
public final class ExceptionMapper {
  private static final Logger log = LoggerFactory.getLogger(ExceptionMapper.class);

  private ExceptionMapper() {}

  static Result.Failure of(Throwable thrown, Call call, String adviceForModels) {
    if (thrown instanceof RemoteFailure remote) {
      return new Result.Failure(remote.document());
    }
    ToolError error =
        thrown instanceof ToolError || call.caller().local()
            ? explain(thrown)
            : conceal(thrown, call.requestId());
    return new Result.Failure(
        ErrorDocument.of(error, call.requestId(), call.caller().isModel() ? adviceForModels : ""));
  }

  /** The failure in words for someone on this machine. Its stack trace waits for verbose mode. */
  public static ToolError explain(Throwable thrown) {
    if (log.isDebugEnabled()) {
      log.debug("A call failed: {}", trace(thrown));
    }
    return switch (thrown) {
      case ToolError error -> error;
      case UncheckedIOException io -> ToolError.io("finish", requireNonNull(io.getCause()));
      case Throwable _ when isOutOfMemory(thrown) ->
          new ToolError(
              ErrorCode.UNEXPECTED, "Selvedge ran out of memory. " + HeapLimit.ADVICE, thrown);
      default ->
          new ToolError(
              ErrorCode.UNEXPECTED,
              "This is a fault in Selvedge ("
                  + thrown
                  + "). Run it again with --verbose and report what that prints.",
              thrown);
    };
  }

  /** One that struck on another thread arrives wrapped. */
  private static boolean isOutOfMemory(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(8)
        .anyMatch(OutOfMemoryError.class::isInstance);
  }

  /** A library may quote a credential in its message, so no trace is logged as it comes. */
  private static String trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    return CredentialRedactor.redact(trace.toString());
  }

  private static ToolError conceal(Throwable thrown, String requestId) {
    if (isOutOfMemory(thrown)) {
      log.error("Request {} ran out of memory. {}", requestId, HeapLimit.ADVICE);
      return new ToolError(
          ErrorCode.UNEXPECTED,
          "The server ran out of memory. Ask for less, or tell its operator.");
    }
    log.error("Request {} failed: {}", requestId, trace(thrown));
    return new ToolError(
        ErrorCode.UNEXPECTED,
        "The server failed unexpectedly. Give its operator this request's id.",
        thrown);
  }
}
