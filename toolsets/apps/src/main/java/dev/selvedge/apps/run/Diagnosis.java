package dev.selvedge.apps.run;

import dev.selvedge.apps.run.Runner.Instance;
import dev.selvedge.apps.run.Runner.Phase;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.EnvValueRedactor;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.apps.store.ReleaseProblem.Cause;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says why a release's copies do not work, from how they end and what they last wrote. */
record Diagnosis(Applications applications, Application application, Runner runner) {
  static final int LOG_LINES = 20;

  private static final Pattern PORT_IN_USE =
      Pattern.compile("(?i)address (?:already )?in use|EADDRINUSE|port is already allocated");
  private static final Pattern LOCKED =
      Pattern.compile(
          "(?i)\\block(?:ed|file|ing)?\\b|already running|another (?:process|instance)|resource"
              + " temporarily unavailable");

  static boolean isPortInUse(String text) {
    return PORT_IN_USE.matcher(text).find();
  }

  /** Whether a copy may have failed only because another one runs. */
  static boolean isClash(ReleaseProblem problem) {
    return problem.cause() == Cause.PORT_TAKEN
        || problem.lastLogLines().stream()
            .anyMatch(line -> isPortInUse(line) || LOCKED.matcher(line).find());
  }

  ReleaseProblem ofExit(Instance instance) {
    List<String> lines = lastLines(instance.standIn());
    if (lines.stream().anyMatch(Diagnosis::isPortInUse)) {
      return new ReleaseProblem(
          Cause.PORT_TAKEN,
          "It exits because its port is already in use. Stop what listens there, or change port.",
          lines);
    }
    boolean notFound = Integer.valueOf(127).equals(instance.exitStatus());
    return new ReleaseProblem(
        notFound ? Cause.COMMAND_MISSING : Cause.CRASH_LOOP,
        (instance.phase() == Phase.ENDED || instance.standIn() ? "It exited" : "It keeps exiting")
            + (instance.exitStatus() == null ? "" : ", with status " + instance.exitStatus())
            + (notFound
                ? ", which means that a command was not found."
                : ". Its last log lines may say why."),
        lines);
  }

  ReleaseProblem ofHealth(Optional<String> why, boolean standIn) {
    return new ReleaseProblem(
        Cause.UNHEALTHY,
        "Its health check does not pass: "
            + why.orElse("it does not stay up")
            + (application.config().compose() == null
                ? ". Check that it listens on $PORT, and health.path."
                : ". Check that no service keeps restarting, that one listens at the published"
                    + " port, and health.path."),
        lastLines(standIn));
  }

  private List<String> lastLines(boolean standIn) {
    EnvValueRedactor mask = applications.maskFor(application.id());
    List<String> lines =
        runner.logs(application, LOG_LINES, Map.of()).stream()
            .filter(output -> output.stream().equals(Runner.STAND_IN) == standIn)
            .flatMap(output -> mask.apply(output.text()).lines())
            .map(line -> Texts.shorten(line, 500))
            .toList();
    return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
  }
}
