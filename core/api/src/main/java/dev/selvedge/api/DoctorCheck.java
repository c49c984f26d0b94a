package dev.selvedge.api;

/** One line of {@code selvedge doctor}. A detail that reports trouble also says how to fix it. */
public record DoctorCheck(
    @Doc("What was looked at") String name,
    @Doc("How it stands") Status status,
    @Doc("What was found, and what to do about it") String detail) {
  /** How a checked thing stands. */
  public enum Status {
    OK,
    WARNING,
    FAILED
  }

  public static DoctorCheck ok(String name, String detail) {
    return new DoctorCheck(name, Status.OK, detail);
  }

  public static DoctorCheck warning(String name, String detail) {
    return new DoctorCheck(name, Status.WARNING, detail);
  }

  public static DoctorCheck failed(String name, String detail) {
    return new DoctorCheck(name, Status.FAILED, detail);
  }
}
