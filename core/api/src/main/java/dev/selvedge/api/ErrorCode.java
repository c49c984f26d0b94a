package dev.selvedge.api;

/** Why a call failed. The code alone decides the exit code and the HTTP status. */
public enum ErrorCode {
  UNEXPECTED(1, 500),
  /** The disk, the database or something stored there is not as it should be. */
  STORAGE(1, 500),
  CANCELLED(1, 499),
  USAGE(2, 400),
  VALIDATION(2, 400),
  TOO_LARGE(2, 413),
  UNAUTHENTICATED(3, 401),
  FORBIDDEN(3, 403),
  NOT_FOUND(4, 404),
  CONFLICT(5, 409),
  CONFIRMATION_REQUIRED(5, 409),
  RATE_LIMITED(6, 429),
  NETWORK(7, 502),
  UNAVAILABLE(7, 503),
  TIMEOUT(7, 504);

  private final int exitCode;
  private final int httpStatus;

  ErrorCode(int exitCode, int httpStatus) {
    this.exitCode = exitCode;
    this.httpStatus = httpStatus;
  }

  public int exitCode() {
    return exitCode;
  }

  public int httpStatus() {
    return httpStatus;
  }
}
