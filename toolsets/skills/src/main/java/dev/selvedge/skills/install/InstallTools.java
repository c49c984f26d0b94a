package dev.selvedge.skills.install;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.Supplies;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Declares the commands that install, restore, update, verify and remove skills in hosts' folders.
 */
public final class InstallTools {

  record Installing(
      @Doc(
              "SOURCE@SKILL, SOURCE@PATTERN, or a source as `skills add` takes it; without any,"
                  + " what the lock files name is restored")
          @Positional("SKILL")
          @Range(max = 1_000)
          List<String> skills,
      @Doc("The hosts to install for; by default those in use") @Alias("agent") List<String> host,
      @Doc("Install for this project, not for the user") boolean project,
      @Doc("Install for the user, which is the default; or restore the user's locks")
          boolean global,
      @Doc("Install into this folder of skills instead") @Nullable String folder,
      @Doc("Take these skills of a source that is named alone") @Range(max = 200)
          List<String> skill,
      @Doc("Install one skill under this name") @Nullable String name,
      @Doc("Restore, and fail on any difference from the lock files") boolean locked,
      @Doc("Replace whatever is there, local edits too") boolean force) {}

  record Updating(
      @Doc("Installed names, sources, or SOURCE@SKILL; by default all") @Positional("NAME")
          List<String> names,
      @Doc("Only these hosts' folders; by default every host's") List<String> host,
      @Doc("Only this project's folders") boolean project,
      @Doc("Only the user's folders") boolean global,
      @Doc("This folder of skills instead") @Nullable String folder,
      @Doc("Show what would change, and change nothing") boolean dryRun,
      @Doc("Give up local edits") boolean force) {}

  record Uninstalling(
      @Doc("Installed names, sources, or SOURCE@SKILL") @Positional("NAME") List<String> names,
      @Doc("Only these hosts' folders; by default every host's") List<String> host,
      @Doc("Only this project's folders") boolean project,
      @Doc("Only the user's folders") boolean global,
      @Doc("This folder of skills instead") @Nullable String folder,
      @Doc("Give up local edits, and the files that were added") boolean force) {}

  record Checking(
      @Doc("Installed names, sources, or SOURCE@SKILL; by default all") @Positional("NAME")
          List<String> names,
      @Doc("Only these hosts' folders; by default every host's") List<String> host,
      @Doc("Only this project's folders") boolean project,
      @Doc("Only the user's folders") boolean global,
      @Doc("This folder of skills instead") @Nullable String folder) {}

  record Adopting(
      @Doc("Only the project's skills-lock.json") boolean project,
      @Doc("Only the user's .skill-lock.json") boolean global) {}

  private final Supplies supplies;

  public InstallTools(Supplies supplies) {
    this.supplies = supplies;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                "install",
                Installing.class,
                Effect.DESTRUCTIVE,
                "Copy skills into hosts' folders under a lock file, or restore what the lock"
                    + " names.",
                "skills install builtin@write-a-skill",
                "skills install 'obra/superpowers@*' --host claude,codex --project",
                "skills install --locked")
            .traits(Trait.OPEN_WORLD)
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.install(input))),
        declare(
                "outdated",
                Checking.class,
                Effect.READ,
                "List the installed skills whose sources have moved on.",
                "skills outdated")
            .traits(Trait.OPEN_WORLD)
            .shortfall(all -> all.shortfall(Status.FAILED::equals))
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.outdated(input))),
        declare(
                "update",
                Updating.class,
                Effect.DESTRUCTIVE,
                "Move installed skills to their newest versions, showing what changes and keeping"
                    + " local edits.",
                "skills update --dry-run",
                "skills update deploy")
            .traits(Trait.OPEN_WORLD)
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.update(input))),
        declare(
                "uninstall",
                Uninstalling.class,
                Effect.DESTRUCTIVE,
                "Remove skills that Selvedge installed.",
                "skills uninstall deploy")
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.uninstall(input))),
        declare(
                "verify",
                Checking.class,
                Effect.READ,
                "Check installed skills against their lock files.",
                "skills verify --project")
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.verify(input))),
        declare(
                "adopt",
                Adopting.class,
                Effect.WRITE,
                "Take over the skills that `npx skills` installed, at their present versions.",
                "skills adopt")
            .traits(Trait.OPEN_WORLD)
            .handler(
                (input, call) ->
                    InstallSession.run(supplies, call, session -> session.adopt(input))));
  }

  private static <I> Tool.Builder<I, Installation.All> declare(
      String verb, Class<I> input, Effect effect, String summary, String... examples) {
    return Tool.forOwner(verb + "_skills", input, Installation.All.class, effect)
        .description(summary)
        .traits(Trait.IDEMPOTENT)
        .command("skills " + verb, summary, examples)
        .view(Installation.All::view)
        .shortfall(all -> all.shortfall(Status::isTrouble));
  }
}
