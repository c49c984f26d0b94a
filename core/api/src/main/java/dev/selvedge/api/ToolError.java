package dev.selvedge.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that the caller can act on. Its message names the cause and the next step. */
public final class ToolError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;
  private final transient @Nullable Record details;

  public ToolError(ErrorCode code, String message) {
    this(code, message, null, null);
  }

  public ToolError(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, message, cause, null);
  }

  private ToolError(
      ErrorCode code, String message, @Nullable Throwable cause, @Nullable Record details) {
    super(message, cause);
    this.code = code;
    this.details = details;
  }

  public static ToolError invalid(String message) {
    return new ToolError(ErrorCode.VALIDATION, message);
  }

  public static ToolError tooLarge(String message) {
    return new ToolError(ErrorCode.TOO_LARGE, message);
  }

  public static ToolError notFound(String message) {
    return new ToolError(ErrorCode.NOT_FOUND, message);
  }

  public static ToolError forbidden(String message) {
    return new ToolError(ErrorCode.FORBIDDEN, message);
  }

  public static ToolError conflict(String message) {
    return new ToolError(ErrorCode.CONFLICT, message);
  }

  /** Ends a wait that was interrupted. The thread stays interrupted, so later waits end too. */
  public static ToolError interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new ToolError(ErrorCode.CANCELLED, "The call was cancelled.", cause);
  }

  /** Says in plain words why a file operation failed; {@code doing} reads like "read notes.md". */
  public static ToolError io(String doing, IOException cause) {
    String start = "Could not " + doing + ": ";
    return switch (cause) {
      case NoSuchFileException _ ->
          new ToolError(
              ErrorCode.NOT_FOUND,
              start + "there is no such file or folder. Check the path.",
              cause);
      case AccessDeniedException denied ->
          new ToolError(
              ErrorCode.STORAGE,
              start
                  + "permission is denied for "
                  + denied.getFile()
                  + ". Check its owner and mode.",
              cause);
      case FileAlreadyExistsException taken ->
          new ToolError(
              ErrorCode.STORAGE,
              start
                  + "a file is in the way at "
                  + taken.getFile()
                  + ". Move it or choose another place.",
              cause);
      default -> fromSystemWords(start, cause);
    };
  }

  /** Java has no class for these, so the system's own words tell them apart. */
  private static ToolError fromSystemWords(String start, IOException cause) {
    String words =
        requireNonNullElse(
            cause instanceof FileSystemException named
                    && start.endsWith(" " + named.getFile() + ": ")
                ? named.getReason()
                : cause.getMessage(),
            "the file ends early");
    if (words.contains("Is a directory")) {
      return new ToolError(
          ErrorCode.VALIDATION, start + "it is a folder. Give the path of a file.", cause);
    }
    String advice =
        words.contains("No space left") || words.contains("quota exceeded")
            ? " Free some space and try again."
            : words.contains("Read-only file system")
                ? " Make it writable, or use another place."
                : "";
    return new ToolError(ErrorCode.STORAGE, start + words + "." + advice, cause);
  }

  /** The same failure with facts for a program, sent as {@code error.details}. */
  public ToolError withDetails(Record details) {
    return new ToolError(code, getMessage(), getCause(), details);
  }

  public ErrorCode code() {
    return code;
  }

  public Optional<Record> details() {
    return Optional.ofNullable(details);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
