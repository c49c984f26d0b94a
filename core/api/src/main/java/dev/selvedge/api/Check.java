package dev.selvedge.api;

/** One line of {@code selvedge doctor}. A detail that reports trouble also says how to mend it. */
public record Check(
    @Doc("What was looked at") String name,
    @Doc("How it stands") Status status,
    @Doc("What was found, and what to do about it") String detail) {
  /** How a checked thing stands. */
  public enum Status {
    OK,
    WARNING,
    FAILED
  }

  public static Check ok(String name, String detail) {
    return new Check(name, Status.OK, detail);
  }

  public static Check warning(String name, String detail) {
    return new Check(name, Status.WARNING, detail);
  }

  public static Check failed(String name, String detail) {
    return new Check(name, Status.FAILED, detail);
  }
}
