package dev.selvedge.workspace.shell;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.workspace.access.PathPolicy;
import dev.selvedge.workspace.access.ProgramFinder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds out, once, which sandbox works on this machine. */
public final class Sandboxes {
  private final Environment environment;
  private final Map<Path, Sandbox> tried = new ConcurrentHashMap<>();

  public Sandboxes(Environment environment) {
    this.environment = environment;
  }

  public Sandbox forFolder(Path workspace) {
    if (System.getProperty("os.name", "").startsWith("Mac")) {
      return tried.computeIfAbsent(
          Seatbelt.PROGRAM, _ -> first("sandbox-exec", Seatbelt.trial(), new Seatbelt()));
    }
    return ProgramFinder.find(environment, "bwrap", workspace)
        .map(program -> tried.computeIfAbsent(program, Sandboxes::bubblewrap))
        .orElseGet(
            () ->
                new Sandbox.Missing(
                    "bubblewrap is not installed (on Debian or Ubuntu: apt install bubblewrap)"));
  }

  public DoctorCheck check() {
    Path folder = PathPolicy.real(environment.workingFolder());
    Sandbox sandbox = forFolder(folder);
    if (sandbox instanceof Bubblewrap
        && ProgramFinder.find(environment, "nsenter", folder).isEmpty()) {
      return DoctorCheck.warning(
          "sandbox",
          "bubblewrap confines the agent's commands, but they have no network or shared localhost"
              + " without nsenter (apt install util-linux).");
    }
    return sandbox instanceof Sandbox.Missing missing
        ? DoctorCheck.warning(
            "sandbox", "The agent asks before every command, because " + missing.reason() + ".")
        : DoctorCheck.ok("sandbox", sandbox.name() + " confines the agent's commands");
  }

  /**
   * Some containers refuse a fresh /proc. The host's would show our keys, so it is left empty
   * there.
   */
  private static Sandbox bubblewrap(Path program) {
    Bubblewrap full = new Bubblewrap(program, true);
    Bubblewrap lesser = new Bubblewrap(program, false);
    Sandbox found = first("bubblewrap", full.trial(), full);
    return found instanceof Sandbox.Missing ? first("bubblewrap", lesser.trial(), lesser) : found;
  }

  private static Sandbox first(String name, List<String> trial, Sandbox sandbox) {
    try {
      Subprocess.Result result =
          Subprocess.of(trial)
              .mergeErrors()
              .maxOutput(300)
              .run(Duration.ofSeconds(20), Progress.NONE);
      if (result.timedOut()) {
        return new Sandbox.Missing(name + " hangs here");
      }
      String said = ControlCodes.oneLine(result.text());
      return result.succeeded()
          ? sandbox
          : new Sandbox.Missing(
              name
                  + " does not work here ("
                  + said
                  + "); the system or container must allow user namespaces");
    } catch (IOException e) {
      return new Sandbox.Missing(name + " could not be started (" + e.getMessage() + ")");
    }
  }
}
