package dev.selvedge.apps.tools;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.config.AppConfigChange.Impact;
import dev.selvedge.apps.config.ImpactClassifier;
import dev.selvedge.apps.config.MergePatch;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.CredentialRedactor;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The rules that every change passes, whichever tool asks for it. */
public final class ChangeValidator {
  /** A new document, with how it differs from the current one. */
  record Proposal(AppConfig config, List<AppConfigChange> changes) {}

  /** The details of a refusal for want of a confirmation. */
  private record Impacted(List<AppConfigChange> changes) {}

  private record Facts(String application, Release.Kind kind, long version, List<String> changed) {}

  private final Applications applications;
  private final SupervisorControl supervision;

  public ChangeValidator(Applications applications, SupervisorControl supervision) {
    this.applications = applications;
    this.supervision = supervision;
  }

  /** The patch is merged into the stored document, so values that the caller cannot see survive. */
  Proposal patch(Application application, ObjectNode patch) {
    refusePlaceholder(Json.compact(patch));
    AppConfig before = applications.reveal(application.id(), application.release());
    ObjectNode renamed = patch.deepCopy();
    Field.of(AppConfig.class)
        .forEach(
            field ->
                field.aliases().stream()
                    .filter(patch::has)
                    .forEach(alias -> renamed.set(field.name(), renamed.remove(alias))));
    AppConfig after = AppConfig.of(MergePatch.apply(before.tree(), renamed));
    return new Proposal(
        after, ImpactClassifier.between(before, after, patch.path("env").propertyNames()));
  }

  Proposal replace(Application application, AppConfig after) {
    return new Proposal(
        after,
        ImpactClassifier.between(
            applications.reveal(application.id(), application.release()), after, List.of()));
  }

  static void refusePlaceholder(String text) {
    if (text.contains(AppConfig.HIDDEN) || text.contains(CredentialRedactor.PLACEHOLDER)) {
      throw ToolError.invalid(
          "This holds the placeholder of a hidden value, and writing it would destroy the real one."
              + " Leave out what you do not mean to change.");
    }
  }

  /** Refuses what applying would refuse whoever asked, and writes nothing. */
  ChangeResult preview(String name, Function<Application, Proposal> propose) {
    Application application = applications.get(name);
    Proposal proposal = propose.apply(application);
    applications.checkUnique(application.id(), proposal.config());
    return new ChangeResult(
        application.config().name(), application.release().version(), false, proposal.changes());
  }

  /** Reads, checks and writes in one transaction, so of several racing changes exactly one wins. */
  ChangeResult apply(
      String name,
      @Nullable Long version,
      boolean confirmed,
      Release.Kind kind,
      Function<Application, Proposal> propose,
      Call call) {
    // Asking may take minutes, so it comes before the transaction, which then holds it to that
    // version.
    Application shown = applications.get(name);
    List<AppConfigChange> changes = proposeAt(shown, version, propose, call.caller()).changes();
    disruptive(changes).ifPresent(paths -> confirm(paths, changes, confirmed, call));
    ChangeResult applied =
        applications.exclusively(
            () -> {
              Application application = applications.get(name);
              long current = application.release().version();
              Proposal proposal = proposeAt(application, version, propose, call.caller());
              if (!confirmed && disruptive(proposal.changes()).isPresent()) {
                requireVersion(application, shown.release().version());
              }
              if (proposal.changes().isEmpty()
                  && kind != Release.Kind.REDEPLOY
                  && (kind != Release.Kind.STOP || application.stopped())) {
                return new ChangeResult(application.config().name(), current, false, List.of());
              }
              long launch =
                  kind == Release.Kind.REDEPLOY
                          || ImpactClassifier.needNewProcesses(proposal.changes())
                      ? current + 1
                      : application.release().launch();
              applications.advance(
                  application,
                  proposal.config(),
                  launch,
                  kind,
                  call.caller().id() + " by " + JsonShape.nameOf(call.caller().surface()),
                  proposal.changes());
              Facts facts =
                  new Facts(
                      proposal.config().name(),
                      kind,
                      current + 1,
                      proposal.changes().stream().map(AppConfigChange::path).toList());
              call.describeEvent(facts);
              call.auditBeforeActing(facts);
              return new ChangeResult(
                  proposal.config().name(), current + 1, true, proposal.changes());
            });
    // Stopping what a shutdown has stopped already must not start everything else.
    if (kind != Release.Kind.STOP
        || !supervision.isShutDown()
        || applications.get(applied.application()).config().runsOn() != AppConfig.RunsOn.LOCAL) {
      wakeSupervisor();
    }
    return applied;
  }

  void wakeSupervisor() {
    supervision.resume();
    supervision.ensureRunning();
  }

  private static Proposal proposeAt(
      Application application,
      @Nullable Long version,
      Function<Application, Proposal> propose,
      Caller caller) {
    if (version != null) {
      requireVersion(application, version);
    }
    Proposal proposal = propose.apply(application);
    check(proposal.changes(), caller);
    return proposal;
  }

  private static void requireVersion(Application application, long version) {
    long current = application.release().version();
    if (version != current) {
      throw ToolError.conflict(
          "'"
              + application.config().name()
              + "' is now at version "
              + current
              + ", not "
              + version
              + ", so nothing was changed. Read it and preview again.");
    }
  }

  private static Optional<String> disruptive(List<AppConfigChange> changes) {
    return pathsOf(changes, change -> change.impact() == Impact.DISRUPTIVE);
  }

  private static void confirm(
      String paths, List<AppConfigChange> changes, boolean confirmed, Call call) {
    Preview preview =
        Preview.orFlag(
            "Changing " + paths + " is disruptive. Go ahead?",
            confirmed,
            call.caller().isModel()
                ? "Show the user the impact, and once they agree call again with confirm: true."
                : "Repeat it with --confirm.");
    call.tryToConfirm(preview)
        .ifPresent(
            refusal -> {
              throw preview.error(refusal).withDetails(new Impacted(changes));
            });
  }

  /** A confirmation overrides neither a missing role nor a fixed field. */
  private static void check(List<AppConfigChange> changes, Caller caller) {
    pathsOf(changes, change -> change.impact() == Impact.FIXED)
        .ifPresent(
            paths -> {
              throw ToolError.invalid(
                  paths
                      + " is fixed, and cannot be changed in place. Create another application"
                      + " instead.");
            });
    pathsOf(changes, change -> !caller.role().includes(change.role()))
        .ifPresent(
            paths -> {
              throw ToolError.forbidden(
                  "Changing "
                      + paths
                      + " decides what is executed or where, which needs the admin role. Ask the"
                      + " user to do it with `selvedge app update`.");
            });
  }

  private static Optional<String> pathsOf(
      List<AppConfigChange> changes, Predicate<AppConfigChange> wanted) {
    return Optional.of(
            changes.stream().filter(wanted).map(AppConfigChange::path).collect(joining(", ")))
        .filter(paths -> !paths.isEmpty());
  }
}
