package dev.selvedge.apps.tools;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.JsonShape;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Applications as a terminal shows them. */
final class AppViews {
  private AppViews() {}

  static Tone toneOf(Application.State state) {
    return switch (state) {
      case RUNNING, COMPLETED -> Tone.GOOD;
      case DEPLOYING, DEGRADED -> Tone.WARNING;
      case FAILED -> Tone.BAD;
      case STOPPED -> Tone.FAINT;
    };
  }

  static Tone toneOf(Release.Standing standing) {
    return switch (standing) {
      case HEALTHY -> Tone.GOOD;
      case FAILED -> Tone.BAD;
      case UNPROVEN -> Tone.FAINT;
    };
  }

  static String changesOf(InspectTools.Entry release) {
    return release.changes().stream().map(AppConfigChange::describe).collect(joining("; "));
  }

  static View list(InspectTools.Listed listed) {
    if (listed.applications().isEmpty()) {
      return new View()
          .hint("No application is listed. Create one", "selvedge app create -f app.yaml");
    }
    return new View()
        .table(
            List.of("NAME", "STATUS", "VERSION", "DEVICES", "HOSTNAMES"),
            listed.applications(),
            app ->
                List.of(
                    Tone.STRONG.of(app.name()),
                    toneOf(app.status()).of(JsonShape.nameOf(app.status())),
                    Tone.PLAIN.of(String.valueOf(app.version())),
                    Tone.PLAIN.of(String.join(", ", app.devices())),
                    Tone.PLAIN.of(String.join(", ", app.hostnames()))));
  }

  static View status(AppStatus status) {
    return status(status, new View());
  }

  static View status(AppStatus status, View view) {
    view.line(
        Tone.STRONG.of(status.application()),
        Tone.PLAIN.of(" at version " + status.version() + " is "),
        toneOf(status.state()).of(JsonShape.nameOf(status.state())),
        Tone.FAINT.of(status.code() == null ? "" : ", with code " + status.code()));
    if (!status.devices().isEmpty()) {
      view.table(
          List.of("DEVICE", "RELEASE", "HEALTH", "RESTARTS", "ADDRESS"),
          status.devices(),
          copy ->
              List.of(
                  Tone.PLAIN.of(copy.device()),
                  Tone.PLAIN.of(copy.current() ? "current" : "earlier"),
                  copy.healthy()
                      ? Tone.GOOD.of("healthy")
                      : Tone.WARNING.of(copy.running() ? "running" : "down"),
                  Tone.PLAIN.of(String.valueOf(copy.restarts())),
                  Tone.PLAIN.of(requireNonNullElse(copy.address(), ""))));
    }
    Optional.ofNullable(status.note()).ifPresent(note -> view.line(Tone.WARNING.of(note)));
    Stream.of(
            status.problem(), status.lastFailure() == null ? null : status.lastFailure().problem())
        .filter(Objects::nonNull)
        .forEach(
            problem -> {
              view.line(
                  Tone.BAD.of(JsonShape.nameOf(problem.cause()).replace('_', ' ') + ": "),
                  Tone.PLAIN.of(problem.message()));
              problem.lastLogLines().forEach(line -> view.indented(2, Tone.FAINT.of(line)));
            });
    return view;
  }

  static View history(InspectTools.History history) {
    return new View()
        .table(
            List.of("VERSION", "WHEN", "BY", "KIND", "STANDING", "CODE", "CHANGES"),
            history.releases(),
            release ->
                List.of(
                    Tone.STRONG.of(String.valueOf(release.version())),
                    Tone.FAINT.of(release.at().truncatedTo(ChronoUnit.SECONDS).toString()),
                    Tone.PLAIN.of(release.by()),
                    Tone.PLAIN.of(JsonShape.nameOf(release.kind())),
                    toneOf(release.standing()).of(JsonShape.nameOf(release.standing())),
                    Tone.FAINT.of(requireNonNullElse(release.code(), "-")),
                    Tone.PLAIN.of(changesOf(release))));
  }

  static View devices(InspectTools.Devices found) {
    return new View()
        .table(
            List.of("DEVICE", "TYPE", "STATUS", "LAST SEEN", "AGENT"),
            found.devices(),
            device ->
                List.of(
                    Tone.STRONG.of(device.name()),
                    Tone.PLAIN.of(JsonShape.nameOf(device.type())),
                    Tone.PLAIN.of(device.status()),
                    Tone.FAINT.of(
                        device.lastSeen() == null
                            ? ""
                            : device.lastSeen().truncatedTo(ChronoUnit.SECONDS).toString()),
                    Tone.PLAIN.of(requireNonNullElse(device.agentVersion(), ""))));
  }
}
