package dev.selvedge.apps.store;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import java.util.List;

/** Why a release does not work. */
public record ReleaseProblem(
    @Doc("The kind of trouble") Cause cause,
    @Doc("What is wrong, and what to do") @Untrusted String message,
    @Doc("The workload's last lines of output") @Untrusted List<String> lastLogLines) {
  /** The usual causes. */
  public enum Cause {
    PORT_TAKEN,
    COMMAND_MISSING,
    SECRET_MISSING,
    CRASH_LOOP,
    UNHEALTHY,
    NO_DEVICE_FITS,
    RUNTIME_UNREACHABLE,
    NOT_ROUTED,
    INVALID
  }

  public ReleaseProblem(Cause cause, String message) {
    this(cause, message, List.of());
  }
}
