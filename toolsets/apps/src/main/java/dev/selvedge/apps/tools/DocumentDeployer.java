package dev.selvedge.apps.tools;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.CodeBuilder;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.config.AppFile;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Location;
import dev.selvedge.apps.store.Release;
import dev.selvedge.apps.tools.AppLifecycleTools.Document;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Creates the applications of a file, or makes them match it. */
record DocumentDeployer(ToolsetContext context, Applications applications, ChangeValidator editor) {
  InspectTools.Details create(Document input, Call call) {
    List<AppConfig> configs = parse(input, call).applications();
    configs.forEach(config -> applications.checkUnique(-1, config));
    ChangeResult created = together(configs, config -> create(input, config, call));
    return applications
        .find(configs.getFirst().name())
        .map(application -> InspectTools.Details.of(application, application.state(), created))
        .orElseGet(
            () ->
                new InspectTools.Details(
                    0,
                    configs.getFirst().name(),
                    0,
                    Application.State.STOPPED,
                    configs.getFirst().hidden().tree(),
                    created));
  }

  ChangeResult replace(Document input, Call call) {
    AppFile file = parse(input, call);
    return together(
        file.applications(),
        config ->
            applications.find(config.name()).isEmpty()
                ? create(input, config, call)
                : replace(input, config, file.keepsSettings(), call));
  }

  /** The first one's result, unless another's failed, with what was done to the others. */
  private static ChangeResult together(
      List<AppConfig> configs, Function<AppConfig, ChangeResult> deploy) {
    List<ChangeResult> all = configs.stream().map(deploy).toList();
    ChangeResult shown =
        all.stream()
            .filter(each -> each.shortfall().isPresent())
            .findFirst()
            .orElse(all.getFirst());
    List<String> notices =
        new ArrayList<>(all.stream().flatMap(each -> each.notices().stream()).toList());
    all.stream()
        .filter(other -> !other.equals(shown))
        .forEach(
            other ->
                notices.add(
                    "The workload that is the application "
                        + other.application()
                        + ": "
                        + (other.changes().isEmpty()
                            ? "no change"
                            : other.changes().stream()
                                .map(AppConfigChange::describe)
                                .collect(joining("; ")))
                        + (other.outcome() == null
                            ? "."
                            : "; it is " + JsonShape.nameOf(other.outcome().state()) + ".")));
    return new ChangeResult(
        shown.application(),
        shown.version(),
        all.stream().anyMatch(ChangeResult::applied),
        shown.changes(),
        notices,
        shown.outcome());
  }

  private AppFile parse(Document input, Call call) {
    AppFile file =
        AppFile.parse(
            input.document(),
            requireNonNullElse(input.source(), "The document"),
            folderOf(input, call).orElse(null));
    for (AppConfig config : file.applications()) {
      ChangeValidator.refusePlaceholder(Json.compact(config));
      AppConfig.Source source = config.source();
      Stream<String> paths =
          source != null && source.git() != null
              ? Stream.empty()
              : Stream.of(
                      config.compose(),
                      config.staticFolder(),
                      source == null ? null : source.path(),
                      source == null ? null : source.ref(),
                      config.build().isEmpty() || source != null ? null : ".")
                  .filter(Objects::nonNull);
      if (!call.caller().local() && paths.anyMatch(path -> !path.startsWith("/"))) {
        throw ToolError.invalid(
            "The server cannot read the files beside your document. Give a git URL as its source,"
                + " or full paths on the server.");
      }
    }
    return file;
  }

  private Optional<Path> folderOf(Document input, Call call) {
    return Optional.ofNullable(input.folder())
        .filter(_ -> call.caller().local())
        .map(context.environment()::resolve);
  }

  private static String fileName(Document input) {
    String source = requireNonNullElse(input.source(), "");
    return source.substring(source.lastIndexOf('/') + 1);
  }

  private ChangeResult create(Document input, AppConfig config, Call call) {
    applications.checkUnique(-1, config);
    List<AppConfigChange> changes =
        List.of(
            new AppConfigChange(
                "name", AppConfigChange.Impact.LIVE, Role.ADMIN, null, Json.tree(config.name())));
    List<String> notices = new ArrayList<>(ChangeValidator.publicNotice(null, config));
    Path folder = folderOf(input, call).orElse(context.environment().userHome());
    Function<Boolean, Optional<Code>> take =
        preview ->
            new CodeBuilder(context, applications, location(input, config, folder), call.progress())
                .take(config, List.of(), preview);
    if (input.dryRun()) {
      var _ = take.apply(true);
      return new ChangeResult(config.name(), 0, false, changes, notices, null);
    }
    call.auditBeforeActing(new AppLifecycleTools.Subject(config.name()));
    editor.prepareSupervisor(call);
    try (ProcessLock _ =
        ProcessLock.acquire(
            ReleaseFolders.lockOf(context), "Waiting for another deploy", call.progress())) {
      Optional<Code> code = take.apply(false);
      applications.create(
          config,
          location(input, config, folder),
          code.orElse(null),
          call.caller().id() + " by " + JsonShape.nameOf(call.caller().surface()));
      List<String> beside =
          new ReleaseFolders(context, applications.get(config.name()).location().storage())
              .dataBeside(code.orElse(null));
      if (!beside.isEmpty()) {
        notices.add(
            "No release or backup holds what it mounts writable: "
                + String.join(", ", beside)
                + ". Mount code and settings with :ro, and a rollback brings them back.");
      }
      if (!config.command().isEmpty()
          && config.image() == null
          && config.runsOn() == AppConfig.RunsOn.LOCAL) {
        notices.add(
            code.isPresent()
                ? "It runs a snapshot of its code, which `selvedge app redeploy` takes anew. What"
                    + " it writes there is kept; `selvedge app volumes` says where."
                : "It runs in its own folder, so a rollback brings back its settings and not its"
                    + " code. `source` in its document changes that.");
      }
    }
    editor.wakeSupervisor();
    return new ChangeResult(
        config.name(),
        1,
        true,
        changes,
        notices,
        editor.outcomeOf(config.name(), input.noWait(), call).orElse(null));
  }

  private Location location(Document input, AppConfig config, Path folder) {
    return new Location(
        folder.toString(),
        fileName(input),
        applications.storageFor(config.name()),
        CodeBuilder.suitsNoSnapshot(folder, context));
  }

  private ChangeResult replace(Document input, AppConfig config, boolean keepsSettings, Call call) {
    Function<Application, ChangeValidator.Proposal> propose =
        application -> {
          Location known = application.location();
          // What runs in place has its data there. Other code is taken from wherever its file now
          // lies.
          boolean moves =
              application.release().code() != null
                  || config.source() != null
                  || config.compose() != null
                  || config.staticFolder() != null;
          Location location =
              folderOf(input, call)
                  .filter(
                      folder ->
                          (moves && Files.isRegularFile(folder.resolve(fileName(input))))
                              || folder.toString().equals(known.folder()))
                  .map(
                      folder ->
                          new Location(
                              folder.toString(),
                              fileName(input),
                              known.storage(),
                              known.inPlace() || CodeBuilder.suitsNoSnapshot(folder, context)))
                  .orElse(known);
          return (keepsSettings && application.config().compose() != null
                  ? editor.patch(application, Json.object().put("compose", config.compose()))
                  : editor.replace(application, config))
              .with(new ChangeValidator.CodeChoice.Fresh(location));
        };
    return input.dryRun()
        ? editor.preview(config.name(), propose, call)
        : editor.apply(
            config.name(),
            new ChangeValidator.Consent(null, input.confirm(), input.noWait()),
            Release.Kind.CHANGE,
            propose,
            call);
  }
}
