package dev.selvedge.cli.skills;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.team.TeamServerConfig;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.setup.ConfigChange;
import dev.selvedge.skills.setup.Host;
import dev.selvedge.skills.setup.SetUpHosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Walks a person through set-up: shows the changes, asks, makes them, and tries the server. */
public final class SetupCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "setup",
          "Connect Selvedge to your agents' hosts.",
          SetupCommand::new,
          "setup",
          "setup claude codex --hook --yes",
          "setup cursor --project --dry-run",
          "setup --remove");

  private static final String RANK_INSTALLED =
      "Rank your installed skills beside the catalog? A team server, if you use one, is sent their"
          + " names and short descriptions and stores none.";

  @Parameters(paramLabel = "HOST", description = Host.CHOICES + "; by default all that are found")
  private List<String> hosts = new ArrayList<>();

  @Option(names = "--project", description = "Change this project's files, not the user's")
  private boolean project;

  @Option(names = "--hook", description = "Also add the prompt hook, in Claude Code and Codex")
  private boolean hook;

  @Option(names = "--starter", description = "Also add the starter skills, from the network")
  private boolean starter;

  @Option(
      names = "--local-skills",
      paramLabel = "on|off",
      description = "Whether to rank installed skills beside the catalog")
  private @Nullable String localSkills;

  @Option(names = "--remove", description = "Take the server, its allow rules and the hook out")
  private boolean remove;

  @Option(names = "--dry-run", description = "Only show the changes")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Make the changes without asking")
  private boolean yes;

  private final Invocation invocation;

  private SetupCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    if (localSkills != null && !List.of("on", "off").contains(localSkills)) {
      throw new ToolError(ErrorCode.USAGE, "--local-skills takes on or off.");
    }
    boolean asks = !yes && invocation.canAsk();
    if (dryRun || (!yes && !asks)) {
      return invocation.run(SetUpHosts.NAME, input(dryRun, false));
    }
    Result.Success preview = invocation.call(SetUpHosts.NAME, input(true, false));
    if (((SetUpHosts.Output) preview.output())
        .files().stream().anyMatch(ConfigChange::changesFile)) {
      if (asks || !invocation.printer().json()) {
        invocation
            .terminal()
            .err()
            .print(
                new ViewRenderer(Integer.MAX_VALUE, invocation.terminal().colorsErrors())
                    .render(preview.view().get().blank()));
      }
      if (asks && !agrees("Make these changes?")) {
        throw new ToolError(ErrorCode.CONFIRMATION_REQUIRED, "Nothing was changed.");
      }
    }
    if (!remove) {
      recordConsent(asks);
    }
    // A team's catalog is its admins' to fill, and only they may list its sources.
    boolean isBare =
        !remove
            && new TeamServerConfig(invocation.core()).server().isEmpty()
            && invocation
                    .call("list_skill_sources", Json.object())
                    .structured()
                    .path("sources")
                    .size()
                <= 1;
    boolean addsStarter =
        !remove
            && (starter
                || (isBare
                    && asks
                    && agrees(
                        "Add the starter skills, a dozen reputable repositories? It takes about a"
                            + " minute.")));
    if (addsStarter) {
      addStarter();
    }
    int exit = invocation.run(SetUpHosts.NAME, input(false, true));
    if (exit == 0 && isBare && !addsStarter && !invocation.printer().json()) {
      invocation
          .terminal()
          .show(
              new View()
                  .hint("Only built-in skills are here; add more", "selvedge skills add starter"));
    }
    return exit;
  }

  private SetUpHosts.Input input(boolean preview, boolean confirmed) {
    return new SetUpHosts.Input(hosts, project, hook, remove, preview, confirmed);
  }

  private void recordConsent(boolean asks) {
    String answer = localSkills;
    if (answer == null
        && asks
        && invocation.core().settings().get(InstalledSkills.CONSENT)
            == InstalledSkills.Consent.UNASKED) {
      answer = agrees(RANK_INSTALLED) ? "on" : "off";
    }
    if (answer != null) {
      invocation.call(
          "set_setting",
          Json.object().put("key", InstalledSkills.CONSENT.key()).put("value", answer));
    }
  }

  /** Being offline must not cost the user their set-up. */
  private void addStarter() {
    Optional<ErrorDocument> failure;
    try {
      failure =
          invocation
              .call("add_skills", Json.object().set("sources", Json.array().add("starter")))
              .shortfall();
    } catch (Invocation.CallFailed e) {
      failure = Optional.of(e.document());
    }
    failure.ifPresent(
        why ->
            invocation
                .terminal()
                .err()
                .println("Not all starter skills were added: " + why.error().message()));
  }

  private boolean agrees(String question) {
    return invocation.terminal().agrees(question);
  }
}
