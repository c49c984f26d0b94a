package dev.selvedge.apps.tools;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The changes that a model may preview and, if the operator allows it, make. */
public final class ChangeTools {
  private static final int HISTORY_SEARCHED = 200;

  record Preview(
      @Doc("Its name or id") String application,
      @Doc(
              "A JSON Merge Patch for the config from get_application: null removes, and an array"
                  + " replaces")
          ObjectNode patch) {}

  record Apply(
      @Doc("Its name or id") String application,
      @Doc("The patch that was previewed") ObjectNode patch,
      @Doc("The version that the preview gave") long version,
      @Doc("True only once the user has agreed to a disruptive change") boolean confirm) {}

  record Redeploy(
      @Doc("Its name or id") @Positional("APPLICATION") String application,
      @Doc("Return at once, without waiting to see how it goes") boolean noWait) {}

  record Named(@Doc("Its name or id") @Positional("APPLICATION") String application) {}

  record Rollback(
      @Doc("Its name or id") @Positional("APPLICATION") String application,
      @Doc("The version to go back to; by default the last different one that was healthy")
          @Alias("to")
          @Nullable Long toVersion,
      @Doc("Agree to a disruptive change") boolean confirm,
      @Doc("Only show what would change") boolean dryRun,
      @Doc("Return at once, without waiting to see how it goes") boolean noWait) {}

  private final ToolsetContext context;
  private final Applications applications;
  private final ChangeValidator editor;

  public ChangeTools(ToolsetContext context, Applications applications, ChangeValidator editor) {
    this.context = context;
    this.applications = applications;
    this.editor = editor;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("preview_application_change", Preview.class, ChangeResult.class)
            .description(
                "Lists each change that a patch would make, as live, restart, disruptive or fixed."
                    + " It writes nothing. Call it before applying.")
            .effect(Effect.READ)
            .role(Role.READER)
            .text(ChangeResult::text)
            .view(ChangeResult::view)
            .handler(
                (input, call) ->
                    editor.preview(
                        input.application(),
                        application -> editor.patch(application, input.patch()),
                        call)),
        changing("apply_application_change", Apply.class)
            .description(
                "Applies a previewed patch. It is refused if the version has moved. A disruptive"
                    + " change needs confirm, and changing the command, image or environment needs"
                    + " the admin role.")
            .handler(
                (input, call) ->
                    editor.apply(
                        input.application(),
                        new ChangeValidator.Consent(input.version(), input.confirm(), false),
                        Release.Kind.CHANGE,
                        application -> editor.patch(application, input.patch()),
                        call)),
        changing("redeploy_application", Redeploy.class)
            .description(
                "Deploys an application's present code, and has it read its secrets anew. It"
                    + " also starts one that was stopped.")
            .command(
                "app redeploy",
                "Deploy an application's present code, or start a stopped one.",
                "app redeploy web")
            .handler(
                (input, call) ->
                    editor.apply(
                        input.application(),
                        new ChangeValidator.Consent(null, false, input.noWait()),
                        Release.Kind.REDEPLOY,
                        this::afresh,
                        call)),
        changing("rollback_application", Rollback.class)
            .description(
                "Makes a new release from an earlier one's code and configuration, under the same"
                    + " rules as any change.")
            .command(
                "app rollback",
                "Go back to an earlier release.",
                "app rollback web",
                "app rollback web --to 3 --dry-run")
            .handler(
                (input, call) ->
                    input.dryRun()
                        ? editor.preview(
                            input.application(),
                            application -> earlier(application, input.toVersion()),
                            call)
                        : editor.apply(
                            input.application(),
                            new ChangeValidator.Consent(null, input.confirm(), input.noWait()),
                            Release.Kind.ROLLBACK,
                            application -> earlier(application, input.toVersion()),
                            call)));
  }

  private static <I> Tool.Builder<I, ChangeResult> changing(String name, Class<I> input) {
    return Tool.named(name, input, ChangeResult.class)
        .effect(Effect.DESTRUCTIVE)
        .role(Role.OPERATOR)
        .traits(Trait.NEEDS_WRITE_OPT_IN, Trait.AUDITED)
        .text(ChangeResult::text)
        .view(ChangeResult::view)
        .shortfall(ChangeResult::shortfall);
  }

  /** Where the folder that it came from is gone, the code that it has is all there is. */
  private ChangeValidator.Proposal afresh(Application application) {
    Code code = application.release().code();
    ChangeValidator.Proposal same = editor.patch(application, Json.object());
    return code != null && code.origin() != null && !Files.exists(Path.of(code.origin()))
        ? same
        : same.with(new ChangeValidator.CodeChoice.Fresh(application.location()));
  }

  private ChangeValidator.Proposal earlier(Application application, @Nullable Long version) {
    Stream<Release> candidates =
        version != null
            ? applications.release(application.id(), version).stream()
            : applications.releases(application.id(), HISTORY_SEARCHED).stream()
                .filter(release -> release.standing() != Release.Standing.FAILED)
                .sorted(
                    Comparator.comparing(
                        release -> release.standing() != Release.Standing.HEALTHY));
    Release chosen =
        candidates
            .filter(
                release ->
                    version != null
                        || !Code.withChange(
                                back(application, release).changes(),
                                application.release().code(),
                                release.code())
                            .isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "'"
                            + application.config().name()
                            + (version != null
                                ? "' has no version " + version + "."
                                : "' has nothing to go back to: each earlier release either failed,"
                                    + " or is the same as what runs now.")
                            + " `selvedge app history` lists them."));
    Code code = chosen.code();
    if (code != null
        && !new ReleaseFolders(context, application.location().storage()).isKept(code)) {
      throw ToolError.notFound(
          "The code of version "
              + chosen.version()
              + " is no longer kept: "
              + ReleaseFolders.KEPT.key()
              + " says how many are, and a failed one is not. Deploy it from its source.");
    }
    return back(application, chosen);
  }

  private ChangeValidator.Proposal back(Application application, Release release) {
    return editor
        .replace(
            application,
            applications.reveal(application.id(), release).keeping(application.config(), false))
        .with(new ChangeValidator.CodeChoice.Earlier(release.code()));
  }
}
