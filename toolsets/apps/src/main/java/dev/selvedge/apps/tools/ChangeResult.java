package dev.selvedge.apps.tools;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.apps.config.AppConfigChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of a change, or of its preview. */
public record ChangeResult(
    @Doc("The application's name") String application,
    @Doc("Its version now; after a preview, pass this to apply_application_change") long version,
    @Doc("Whether a new release was made") boolean applied,
    @Doc("Each change with its impact; empty if there is none") List<AppConfigChange> changes,
    @Doc("What else to know") List<String> notices,
    @Doc("How the deploy went, if it was waited for") @Nullable AppStatus outcome) {

  ChangeResult with(Optional<AppStatus> status) {
    return new ChangeResult(application, version, applied, changes, notices, status.orElse(null));
  }

  Optional<ToolError> shortfall() {
    return Optional.ofNullable(outcome).flatMap(AppStatus::shortfall);
  }

  String text() {
    String head =
        applied
            ? application
                + " is now at version "
                + version
                + ". That is not yet healthy: check its status."
            : "Nothing was written. "
                + application
                + " is at version "
                + version
                + (changes.isEmpty() ? ", and this changes nothing." : ".");
    return Stream.of(
            Stream.of(head), changes.stream().map(AppConfigChange::describe), notices.stream())
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }

  View view() {
    View view = new View();
    changes.forEach(
        change ->
            view.line(
                (change.impact() == AppConfigChange.Impact.LIVE
                        ? Tone.GOOD
                        : change.impact() == AppConfigChange.Impact.RESTART
                            ? Tone.WARNING
                            : Tone.BAD)
                    .of(change.describe())));
    notices.forEach(notice -> view.line(Tone.WARNING.of(notice)));
    if (outcome != null) {
      return AppViews.status(outcome, view);
    }
    return applied
        ? view.line(Tone.STRONG.of(application + " is now at version " + version + "."))
            .hint("See how it goes", "selvedge app status " + application + " --wait 60")
        : view.line(changes.isEmpty() ? "Nothing would change." : "Nothing was written.");
  }
}
