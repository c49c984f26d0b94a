package dev.selvedge.apps.tools;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.CodeBuilder;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.config.AppConfigChange.Impact;
import dev.selvedge.apps.config.ImpactClassifier;
import dev.selvedge.apps.config.MergePatch;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Location;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.ProcessLock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The rules that every change passes, whichever tool asks for it. */
public final class ChangeValidator {
  /** Which code a change is to run. */
  sealed interface CodeChoice {
    /** The present release's, unless the change is to where its code comes from. */
    record Same() implements CodeChoice {}

    /** What is in this place now. */
    record Fresh(Location location) implements CodeChoice {}

    record Earlier(@Nullable Code code) implements CodeChoice {}
  }

  /** A new document, with how it differs from the current one. */
  record Proposal(AppConfig config, List<AppConfigChange> changes, CodeChoice code) {
    Proposal with(CodeChoice other) {
      return new Proposal(config, changes, other);
    }
  }

  /** What the caller has agreed to, and whether they wait. */
  record Consent(@Nullable Long version, boolean confirmed, boolean noWait) {}

  /** The details of a refusal for want of a confirmation. */
  private record Impacted(List<AppConfigChange> changes) {}

  private record Facts(String application, Release.Kind kind, long version, List<String> changed) {}

  private final ToolsetContext context;
  private final Applications applications;
  private final SupervisorControl supervision;

  public ChangeValidator(
      ToolsetContext context, Applications applications, SupervisorControl supervision) {
    this.context = context;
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
    AppConfig.expandShorthands(renamed);
    if (patch.path("access").isString()) {
      renamed.withObjectProperty("access").putNull("role").putNull("password");
    }
    AppConfig after = AppConfig.of(MergePatch.apply(before.tree(), renamed));
    return new Proposal(
        after,
        ImpactClassifier.between(before, after, patch.path("env").propertyNames()),
        new CodeChoice.Same());
  }

  Proposal replace(Application application, AppConfig after) {
    return new Proposal(
        after,
        ImpactClassifier.between(
            applications.reveal(application.id(), application.release()), after, List.of()),
        new CodeChoice.Same());
  }

  static void refusePlaceholder(String text) {
    if (text.contains(AppConfig.HIDDEN) || text.contains(CredentialRedactor.PLACEHOLDER)) {
      throw ToolError.invalid(
          "This holds the placeholder of a hidden value, and writing it would destroy the real one."
              + " Leave out what you do not mean to change.");
    }
  }

  /** Refuses what applying would refuse whoever asked, and writes nothing. */
  ChangeResult preview(String name, Function<Application, Proposal> propose, Call call) {
    Application application = applications.get(name);
    Proposal proposal = propose.apply(application);
    applications.checkUnique(application.id(), proposal.config());
    List<String> notices = publicNotice(application.config(), proposal.config());
    // Reading what a caller names is for those who may run it.
    boolean mayRead =
        proposal.changes().stream()
            .allMatch(change -> call.caller().role().includes(change.role()));
    Code code = mayRead ? codeFor(application, proposal, true, call) : application.release().code();
    return new ChangeResult(
        application.config().name(),
        application.release().version(),
        false,
        Code.withChange(proposal.changes(), application.release().code(), code),
        notices,
        null);
  }

  /** Reads, checks and writes in one transaction, so of several racing changes exactly one wins. */
  ChangeResult apply(
      String name,
      Consent consent,
      Release.Kind kind,
      Function<Application, Proposal> propose,
      Call call) {
    // Asking and building may take minutes, so they come before the transaction, which then holds
    // them to that version.
    Application shown = applications.get(name);
    Proposal first = proposeAt(shown, consent.version(), propose, call.caller());
    List<String> notices = new ArrayList<>(publicNotice(shown.config(), first.config()));
    disruptive(first.changes())
        .ifPresent(paths -> confirm(paths, first.changes(), notices, consent.confirmed(), call));
    prepareSupervisor(call);
    ChangeResult applied;
    try (ProcessLock _ =
        ProcessLock.acquire(
            ReleaseFolders.lockOf(context), "Waiting for another deploy", call.progress())) {
      Application built = applications.get(name);
      Code code =
          codeFor(built, proposeAt(built, consent.version(), propose, call.caller()), false, call);
      DataGuard.check(built, first.config(), code);
      notices.addAll(hiddenNotice(built, code));
      applied =
          applications.exclusively(
              () -> {
                Application application = applications.get(name);
                requireVersion(application, built.release().version());
                Proposal proposal =
                    proposeAt(application, consent.version(), propose, call.caller());
                if (!consent.confirmed() && disruptive(proposal.changes()).isPresent()) {
                  requireVersion(application, shown.release().version());
                }
                return write(application, proposal, code, kind, notices, call);
              });
    }
    // Stopping what a shutdown has stopped already must not start everything else.
    if (kind != Release.Kind.STOP
        || !supervision.isShutDown()
        || applications.get(applied.application()).config().runsOn() != AppConfig.RunsOn.LOCAL) {
      wakeSupervisor();
    }
    return applied.applied()
        ? applied.with(outcomeOf(applied.application(), consent.noWait(), call))
        : applied;
  }

  Optional<AppStatus> outcomeOf(String name, boolean noWait, Call call) {
    return new StatusReader(context, applications, supervision).afterDeploy(name, noWait, call);
  }

  private ChangeResult write(
      Application application,
      Proposal proposal,
      @Nullable Code code,
      Release.Kind kind,
      List<String> notices,
      Call call) {
    long current = application.release().version();
    AppConfig config = proposal.config();
    List<AppConfigChange> changes =
        Code.withChange(proposal.changes(), application.release().code(), code);
    if (proposal.code() instanceof CodeChoice.Fresh(Location location)) {
      applications.relocate(application.id(), location);
    }
    if (changes.isEmpty()
        && kind != Release.Kind.REDEPLOY
        && (kind != Release.Kind.STOP || application.stopped())) {
      return new ChangeResult(
          application.config().name(), current, false, List.of(), List.of(), null);
    }
    // A stack's published port moves to loopback when it is guarded, and back.
    boolean republishes =
        config.compose() != null
            && config.whoMayEnter().isOpen() != application.config().whoMayEnter().isOpen();
    long launch =
        kind == Release.Kind.REDEPLOY || republishes || ImpactClassifier.needNewProcesses(changes)
            ? current + 1
            : application.release().launch();
    applications.advance(
        application,
        config,
        code,
        launch,
        kind,
        call.caller().id() + " by " + JsonShape.nameOf(call.caller().surface()),
        changes);
    Facts facts =
        new Facts(
            config.name(), kind, current + 1, changes.stream().map(AppConfigChange::path).toList());
    call.describeEvent(facts);
    call.auditBeforeActing(facts);
    return new ChangeResult(config.name(), current + 1, true, changes, notices, null);
  }

  private @Nullable Code codeFor(
      Application application, Proposal proposal, boolean preview, Call call) {
    Code present = application.release().code();
    Location location = application.location();
    switch (proposal.code()) {
      case CodeChoice.Earlier earlier -> {
        return earlier.code();
      }
      case CodeChoice.Fresh fresh -> location = fresh.location();
      case CodeChoice.Same _ -> {
        if (!ImpactClassifier.needNewCode(proposal.changes(), proposal.config())) {
          return present;
        }
      }
    }
    List<Code> earlier =
        applications.releases(application.id(), Integer.MAX_VALUE).stream()
            .map(Release::code)
            .filter(Objects::nonNull)
            .toList();
    return new CodeBuilder(context, applications, location, call.progress())
        .take(proposal.config(), earlier, preview)
        .orElse(null);
  }

  private List<String> hiddenNotice(Application application, @Nullable Code code) {
    List<String> hidden =
        new ReleaseFolders(context, application.location().storage())
            .hiddenByData(application.release().code(), code);
    return hidden.isEmpty()
        ? List.of()
        : List.of(
            "Your changes to "
                + Texts.shorten(String.join(", ", hidden), 300)
                + " have no effect: the application has written there, and what it wrote is kept."
                + " To use yours, stop it and copy them over those in the volume "
                + Volumes.WRITTEN
                + ".");
  }

  static List<String> publicNotice(@Nullable AppConfig before, AppConfig after) {
    List<String> opened = ImpactClassifier.madePublic(before, after);
    return opened.isEmpty()
        ? List.of()
        : List.of(
            "This makes "
                + String.join(", ", opened)
                + " public: whoever can reach Caddy gets in. `access` puts sign-in in front.");
  }

  void prepareSupervisor(Call call) {
    supervision.endIfOutdated(call.progress());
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
      String paths,
      List<AppConfigChange> changes,
      List<String> notices,
      boolean confirmed,
      Call call) {
    Preview preview =
        Preview.orFlag(
            "Changing "
                + paths
                + " is disruptive. "
                + notices.stream().map(notice -> notice + " ").collect(joining())
                + "Go ahead?",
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
                      + " decides what is executed, where, or who gets in, which needs the admin"
                      + " role. Ask the user to do it with `selvedge app update`.");
            });
  }

  private static Optional<String> pathsOf(
      List<AppConfigChange> changes, Predicate<AppConfigChange> wanted) {
    return Optional.of(
            changes.stream().filter(wanted).map(AppConfigChange::path).collect(joining(", ")))
        .filter(paths -> !paths.isEmpty());
  }
}
