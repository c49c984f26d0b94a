package dev.selvedge.skills.setup;

import static java.util.function.Predicate.not;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.skills.change.DiffView;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Enters Selvedge into hosts' configuration, or takes it out. */
public final class SetUpHosts {
  public static final String NAME = "setup";

  private static final String NO_HOST = "your host";
  private static final Pattern COMMA = Pattern.compile(",");

  /** What to set up. Nothing is written without {@code yes}. */
  public record Input(
      @Doc(Host.CHOICES + "; by default all that are found") @Positional("HOST") @Range(max = 50)
          List<String> hosts,
      @Doc("Change this project's files, not the user's") boolean project,
      @Doc("Also add the prompt hook, in Claude Code and Codex") boolean hook,
      @Doc("Take the server, its allow rules and the hook out") boolean remove,
      @Doc("Only show the changes") boolean dryRun,
      @Doc("Make the changes") boolean yes) {}

  /** An entry that the user has to paste. */
  public record Manual(
      @Doc("The host as it was named") String host, @Doc("What to paste") String entry) {}

  /** What was done, or would be. */
  public record Output(
      @Doc("Whether the changes were made, not only shown") boolean applied,
      @Doc("Whether they wait for --yes") boolean needsConfirmation,
      @Doc("Each file that was looked at") List<ConfigChange> files,
      @Doc("Entries for hosts that could not be set up") List<Manual> manual,
      @Doc("A real start of the server and one search") @Nullable ServerCheck check) {}

  private final ToolsetContext context;

  public SetUpHosts(ToolsetContext context) {
    this.context = context;
  }

  public Tool<Input, Output> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Enters Selvedge as an MCP server in agent hosts' configuration files, keeping the rest"
                + " of each file and a backup.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT, Trait.UNRECORDED)
        .view(SetUpHosts::view)
        .shortfall(SetUpHosts::shortfall)
        .handler(this::setUp);
  }

  private Output setUp(Input input, Call call) {
    Environment environment = context.environment();
    LaunchCommand launch =
        input.project() ? LaunchCommand.forProject(environment) : LaunchCommand.forUser(context);
    boolean write = input.yes() && !input.dryRun();
    List<ConfigChange> files = new ArrayList<>();
    List<Manual> manual = new ArrayList<>();
    Set<Host> hosts = new LinkedHashSet<>();
    for (String name :
        input.hosts().stream()
            .flatMap(COMMA::splitAsStream)
            .filter(not(String::isBlank))
            .toList()) {
      if (input.remove() && Host.named(name).isEmpty()) {
        throw ToolError.notFound(
            "Set-up does not know the files of '"
                + name
                + "', so take the entry out there yourself."
                + DidYouMean.suggest(name, Host.ids()));
      }
      Host.named(name)
          .ifPresentOrElse(
              hosts::add, () -> manual.add(manual(name, ServerEntryFormat.USUAL, launch)));
    }
    if (input.hosts().isEmpty()) {
      Arrays.stream(Host.values())
          .filter(
              host ->
                  host.isInstalled(environment)
                      && host.configFile(environment, input.project()).isPresent())
          .forEach(hosts::add);
      if (hosts.isEmpty()) {
        manual.add(manual(NO_HOST, ServerEntryFormat.USUAL, launch));
      }
    }
    Path own = context.folder().resolve("setup");
    HostSetup setup =
        new HostSetup(
            environment,
            launch,
            new ConfigWriter(write, input.project(), own, context.clock().instant()),
            new AddedSettingsLog(own.resolve("additions.json")));
    Map<Host, Path> entered = new LinkedHashMap<>();
    for (Host host : hosts) {
      List<ConfigChange> changes =
          input.remove() ? setup.remove(host) : setup.add(host, input.hook());
      files.addAll(changes);
      if (changes.getFirst().action() == ConfigChange.Action.SKIPPED) {
        manual.add(manual(host.label(), host.form(), launch));
      } else if (write && !input.remove()) {
        entered.put(host, Path.of(changes.getFirst().path()));
      }
    }
    ServerCheck check = null;
    if (!entered.isEmpty()) {
      call.progress().report("Starting the server", 0, 0);
      check = ServerCheck.of(entered, launch, environment);
    }
    boolean waits = !write && !input.dryRun() && files.stream().anyMatch(ConfigChange::changesFile);
    return new Output(write, waits, files, input.remove() ? List.of() : manual, check);
  }

  private static Manual manual(String name, ServerEntryFormat form, LaunchCommand launch) {
    return new Manual(name, ConfigEntries.addServer("", form, launch));
  }

  private static Optional<ToolError> shortfall(Output output) {
    if (output.needsConfirmation()) {
      return Optional.of(
          new ToolError(
              ErrorCode.CONFIRMATION_REQUIRED,
              "Nothing was changed. Add --yes to make these changes."));
    }
    ServerCheck check = output.check();
    if (check != null && !check.ok()) {
      return Optional.of(new ToolError(ErrorCode.UNEXPECTED, check.detail()));
    }
    return output.files().stream()
        .filter(file -> file.problem() != null)
        .findFirst()
        .map(
            file ->
                ToolError.invalid(
                    (file.path().isEmpty() ? "" : file.path() + " was left alone. ")
                        + file.problem()));
  }

  private static View view(Output output) {
    View view = new View();
    for (ConfigChange file : output.files()) {
      String done =
          switch (file.action()) {
            case CREATE -> output.applied() ? "created" : "would create";
            case UPDATE -> output.applied() ? "changed" : "would change";
            case DELETE -> output.applied() ? "deleted" : "would delete";
            case UNCHANGED -> "nothing to change in";
            case SKIPPED -> "left alone";
          };
      view.line(
          Tone.STRONG.of(Host.named(file.host()).orElseThrow().label()),
          Tone.PLAIN.of((": " + done + " " + file.path()).stripTrailing()));
      if (file.diff() != null && !output.applied()) {
        DiffView.show(file.diff(), view);
      }
      if (file.backup() != null) {
        view.indented(2, Tone.FAINT.of("The old file is " + file.backup()));
      }
      if (file.problem() != null) {
        view.indented(2, Tone.WARNING.of(file.problem()));
      }
    }
    for (Manual entry : output.manual()) {
      if (entry.host().equals(NO_HOST)) {
        view.hint("No host was found; to set one up all the same", "selvedge setup HOST");
      }
      view.line(
              "Paste this into the MCP configuration of "
                  + entry.host()
                  + "."
                  + (Host.named(entry.host()).isPresent()
                      ? ""
                      : DidYouMean.suggest(entry.host(), Host.ids())))
          .verbatim(entry.entry());
    }
    ServerCheck check = output.check();
    if (check != null && check.ok()) {
      view.line(Tone.GOOD.of(check.detail()), Tone.PLAIN.of(" Restart your host to use it."));
    }
    if (output.applied()
        && check != null
        && output.files().stream()
            .anyMatch(file -> file.changesFile() && file.path().endsWith("hooks.json"))) {
      view.line("Codex skips the hook until you trust it under /hooks.");
    }
    if (check != null
        && output.files().stream().filter(file -> file.host().equals(Host.GEMINI.id())).count()
            == 1) {
      view.hint(
          "Gemini CLI reads no allow rules from a project; for your own", "selvedge setup gemini");
    }
    if (check != null
        && output.files().stream().anyMatch(file -> file.path().endsWith("/.mcp.json"))) {
      view.line(
          "Claude Code follows a project's allow rules once you have trusted the folder in it.");
    }
    return output.files().isEmpty() && output.manual().isEmpty()
        ? view.line("No host has an entry to remove.")
        : view;
  }
}
