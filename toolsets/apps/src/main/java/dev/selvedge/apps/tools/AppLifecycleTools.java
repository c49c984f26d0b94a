package dev.selvedge.apps.tools;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.apps.config.AppConfigChange;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.json.Schemas;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What only a person may do with applications: create, replace, stop and delete them. */
public final class AppLifecycleTools {

  record Document(
      @Doc("The application's YAML") @Range(max = 1 << 20) String document,
      @Doc("What to call the document in messages") @Nullable String source,
      @Doc("Where its command runs, unless it says otherwise") @Nullable String folder,
      @Doc("Only check it, and show what would change") boolean dryRun,
      @Doc("Agree to a disruptive change") boolean confirm) {
    AppConfig parse() {
      AppConfig config = AppConfig.parse(document, requireNonNullElse(source, "The document"));
      ChangeValidator.refusePlaceholder(Json.compact(config));
      return config;
    }
  }

  record Deletion(
      @Doc("Its name or id") @Positional("APPLICATION") String application,
      @Doc("Agree to lose its releases and logs") @Alias("yes") boolean confirm) {}

  record Subject(@Doc("The application's name") String application) {}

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
    return List.of(
        declare(
                "create_application",
                Document.class,
                InspectTools.Details.class,
                "Creates an application from its document, and starts it.")
            .view(
                details ->
                    details.version() == 0
                        ? new View().line("The document is valid. Nothing was written.")
                        : new View()
                            .line("Created " + details.name() + ".")
                            .hint(
                                "See how it goes",
                                "selvedge app status " + details.name() + " --wait 60"))
            .handler((input, call) -> create(input, input.parse(), call)),
        declare(
                "replace_application",
                Document.class,
                ChangeResult.class,
                "Makes an application match its document, creating it if need be.")
            .view(ChangeResult::view)
            .handler(this::replace),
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
                        null,
                        false,
                        Release.Kind.STOP,
                        application -> editor.patch(application, Json.object()),
                        call)),
        declare(
                "delete_application",
                Deletion.class,
                Subject.class,
                "Stops an application and deletes it, with its releases and logs.")
            .command("app delete", "Stop an application and delete it.", "app delete web --confirm")
            .text(deleted -> "Deleted " + deleted.application() + ".")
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

  record Schema(@Doc("JSON Schema 2020-12") ObjectNode schema) {}

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, String description) {
    return Tool.named(name, input, output)
        .description(description)
        .effect(Effect.DESTRUCTIVE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.NEEDS_WRITE_OPT_IN, Trait.AUDITED);
  }

  private InspectTools.Details create(Document input, AppConfig config, Call call) {
    if (input.dryRun()) {
      applications.checkUnique(-1, config);
      return new InspectTools.Details(
          0, config.name(), 0, Application.State.STOPPED, config.hidden().tree());
    }
    String folder =
        input.folder() != null && call.caller().local()
            ? input.folder()
            : context.environment().userHome().toString();
    call.auditBeforeActing(new Subject(config.name()));
    Application application =
        applications.create(
            config,
            folder,
            call.caller().id() + " by " + JsonShape.nameOf(call.caller().surface()));
    editor.wakeSupervisor();
    return InspectTools.Details.of(application, application.state());
  }

  private ChangeResult replace(Document input, Call call) {
    AppConfig config = input.parse();
    Optional<Application> existing = applications.find(config.name());
    if (existing.isEmpty()) {
      return new ChangeResult(
          config.name(),
          create(input, config, call).version(),
          !input.dryRun(),
          List.of(
              new AppConfigChange(
                  "name",
                  AppConfigChange.Impact.LIVE,
                  Role.ADMIN,
                  null,
                  Json.tree(config.name()))));
    }
    Function<Application, ChangeValidator.Proposal> propose =
        application -> editor.replace(application, config);
    return input.dryRun()
        ? editor.preview(config.name(), propose)
        : editor.apply(config.name(), null, input.confirm(), Release.Kind.CHANGE, propose, call);
  }

  private Subject delete(Deletion input, Call call) {
    Application application = applications.get(input.application());
    Subject deleted = new Subject(application.config().name());
    call.confirm(
        Preview.orFlag(
            "Delete '"
                + deleted.application()
                + "'? That stops it, and loses its releases and logs.",
            input.confirm(),
            "Repeat it with --confirm."));
    call.auditBeforeActing(deleted);
    applications.delete(application.id());
    supervision.ensureRunning();
    return deleted;
  }
}
