package dev.selvedge.apps.tools;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Release;
import dev.selvedge.formats.json.Json;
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

  record Named(@Doc("Its name or id") @Positional("APPLICATION") String application) {}

  record Rollback(
      @Doc("Its name or id") @Positional("APPLICATION") String application,
      @Doc("The version to go back to; by default the last different one that was healthy")
          @Alias("to")
          @Nullable Long toVersion,
      @Doc("Agree to a disruptive change") boolean confirm,
      @Doc("Only show what would change") boolean dryRun) {}

  private final Applications applications;
  private final ChangeValidator editor;

  public ChangeTools(Applications applications, ChangeValidator editor) {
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
                (input, _) ->
                    editor.preview(
                        input.application(),
                        application -> editor.patch(application, input.patch()))),
        changing("apply_application_change", Apply.class)
            .description(
                "Applies a previewed patch. It is refused if the version has moved. A disruptive"
                    + " change needs confirm, and changing the command, image or environment needs"
                    + " the admin role.")
            .handler(
                (input, call) ->
                    editor.apply(
                        input.application(),
                        input.version(),
                        input.confirm(),
                        Release.Kind.CHANGE,
                        application -> editor.patch(application, input.patch()),
                        call)),
        changing("redeploy_application", Named.class)
            .description(
                "Restarts an application's workloads, so that they read their secrets anew. It"
                    + " also starts one that was stopped.")
            .command(
                "app redeploy",
                "Restart an application, or start a stopped one.",
                "app redeploy web")
            .handler(
                (input, call) ->
                    editor.apply(
                        input.application(),
                        null,
                        false,
                        Release.Kind.REDEPLOY,
                        application -> editor.patch(application, Json.object()),
                        call)),
        changing("rollback_application", Rollback.class)
            .description(
                "Makes a new release from an earlier one's configuration, under the same rules as"
                    + " any change.")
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
                            application -> earlier(application, input.toVersion()))
                        : editor.apply(
                            input.application(),
                            null,
                            input.confirm(),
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
        .view(ChangeResult::view);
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
    return candidates
        .map(release -> editor.replace(application, applications.reveal(application.id(), release)))
        .filter(proposal -> version != null || !proposal.changes().isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "'"
                        + application.config().name()
                        + "' has no such earlier release. `selvedge app history` lists them."));
  }
}
