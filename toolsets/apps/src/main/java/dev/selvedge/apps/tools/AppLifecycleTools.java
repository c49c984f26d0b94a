package dev.selvedge.apps.tools;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.run.Cleanup;
import dev.selvedge.apps.run.Runners;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.Schemas;
import dev.selvedge.formats.time.Elapsed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What only a person may do with applications: create, replace, stop and delete them. */
public final class AppLifecycleTools {

  record Document(
      @Doc("The application's YAML") @Range(max = 1 << 20) String document,
      @Doc("What to call the document in messages") @Nullable String source,
      @Doc("Where its command runs, unless it says otherwise") @Nullable String folder,
      @Doc("Only check it, and show what would change") boolean dryRun,
      @Doc("Agree to a disruptive change") boolean confirm,
      @Doc("Return at once, without waiting to see how it goes") boolean noWait) {}

  record Deletion(
      @Doc("Its name or id") @Positional("APPLICATION") String application,
      @Doc("Agree to lose its releases and logs") @Alias("yes") boolean confirm,
      @Doc("Delete its volumes too") boolean volumes) {}

  record Subject(@Doc("The application's name") String application) {}

  record Deleted(
      @Doc("The application's name") String application,
      @Doc("Its volumes that were kept") List<String> keptVolumes) {}

  private final ToolsetContext context;
  private final Applications applications;
  private final ChangeValidator editor;
  private final SupervisorControl supervision;

  public AppLifecycleTools(
      ToolsetContext context,
      Applications applications,
      ChangeValidator editor,
      SupervisorControl supervision) {
    this.context = context;
    this.applications = applications;
    this.editor = editor;
    this.supervision = supervision;
  }

  public List<Tool<?, ?>> tools() {
    DocumentDeployer documents = new DocumentDeployer(context, applications, editor);
    return List.of(
        declare(
                "create_application",
                Document.class,
                InspectTools.Details.class,
                "Creates an application from its document, and starts it.")
            .view(AppLifecycleTools::created)
            .shortfall(details -> requireNonNull(details.created()).shortfall())
            .handler(documents::create),
        declare(
                "replace_application",
                Document.class,
                ChangeResult.class,
                "Makes an application match its document, creating it if need be.")
            .view(ChangeResult::view)
            .shortfall(ChangeResult::shortfall)
            .handler(documents::replace),
        declare(
                "stop_application",
                ChangeTools.Named.class,
                ChangeResult.class,
                "Stops an application's workloads, and keeps everything else.")
            .command(
                "app stop", "Stop an application; `app redeploy` starts it again.", "app stop web")
            .view(ChangeResult::view)
            .handler(
                (input, call) ->
                    editor.apply(
                        input.application(),
                        new ChangeValidator.Consent(null, false, false),
                        Release.Kind.STOP,
                        application -> editor.patch(application, Json.object()),
                        call)),
        declare(
                "delete_application",
                Deletion.class,
                Deleted.class,
                "Stops an application and deletes it, with its releases and logs. Its volumes stay"
                    + " unless they are asked for.")
            .command("app delete", "Stop an application and delete it.", "app delete web --confirm")
            .text(
                deleted ->
                    "Deleted "
                        + deleted.application()
                        + "."
                        + (deleted.keptVolumes().isEmpty()
                            ? ""
                            : " Its volumes are kept: "
                                + String.join(", ", deleted.keptVolumes())
                                + ". `selvedge app volumes` lists them."))
            .handler(this::delete),
        Tool.named("get_application_schema", Tool.NoInput.class, Schema.class)
            .description("Gives the JSON Schema of an application's document.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
            .command(
                "app schema",
                "Print the schema of an application's document.",
                "app schema -o text")
            .text(schema -> Json.pretty(schema.schema()))
            .handler(
                (_, _) ->
                    new Schema(
                        Schemas.input(AppConfig.class, _ -> true)
                            .put("additionalProperties", false))));
  }

  private static View created(InspectTools.Details details) {
    ChangeResult result = requireNonNull(details.created());
    if (result.applied()) {
      return result.view();
    }
    View view = new View();
    result.notices().forEach(notice -> view.line(View.Tone.WARNING.of(notice)));
    return view.line("The document is valid. Nothing was written.");
  }

  record Schema(@Doc("JSON Schema 2020-12") ObjectNode schema) {}

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, String description) {
    return Tool.named(name, input, output)
        .description(description)
        .effect(Effect.DESTRUCTIVE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.NEEDS_WRITE_OPT_IN, Trait.AUDITED);
  }

  private Deleted delete(Deletion input, Call call) {
    Application application = applications.get(input.application());
    Subject deleted = new Subject(application.config().name());
    call.confirm(
        Preview.orFlag(
            "Delete '"
                + deleted.application()
                + "'? That stops it, and loses its releases and logs"
                + (input.volumes() ? ", and all the data in its volumes." : "."),
            input.confirm(),
            "Repeat it with --confirm."));
    call.auditBeforeActing(deleted);
    applications.delete(application.id());
    supervision.ensureRunning();
    String storage = application.location().storage();
    Volumes volumes = new Volumes(context);
    if (awaitEnd(application, call.progress())) {
      new Cleanup(context, applications, new Runners(context)).forget(storage);
    } else if (input.volumes()) {
      throw ToolError.conflict(
          "It is deleted, but has not ended yet, so its volumes are kept. `selvedge app"
              + " delete-volume` deletes each.");
    }
    List<Volumes.Volume> own =
        volumes.all().stream().filter(volume -> volume.storage().equals(storage)).toList();
    if (input.volumes()) {
      own.forEach(volumes::delete);
    }
    return new Deleted(
        deleted.application(),
        input.volumes() ? List.of() : own.stream().map(Volumes.Volume::name).toList());
  }

  private boolean awaitEnd(Application application, Progress progress) {
    Instant begun = Elapsed.steadyNow();
    if (!supervision.isAttended()) {
      new Runners(context)
          .compose()
          .retainOnly(applications.all().stream().map(Application::id).collect(Collectors.toSet()));
    }
    // Each runner reads what is left as it is made.
    for (Runners runners = new Runners(context);
        runners.local().hasProcesses(application.id()) || runners.compose().has(application.id());
        runners = new Runners(context)) {
      if (!supervision.isAttended()
          || !Elapsed.isUnder(Duration.ofMinutes(2), begun, Elapsed.steadyNow())) {
        return false;
      }
      progress.pause("Stopping " + application.config().name(), Duration.ofMillis(200));
    }
    return true;
  }
}
