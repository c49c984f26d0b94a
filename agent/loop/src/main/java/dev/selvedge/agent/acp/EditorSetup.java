package dev.selvedge.agent.acp;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonEditor;
import dev.selvedge.io.file.AtomicFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Enters the agent in editors' settings, and keeps the rest of each file as it was. */
public final class EditorSetup {
  private static final String ENTRY = "Selvedge";

  enum Host {
    ZED,
    JETBRAINS,
    VSCODE
  }

  record Input(
      @Doc("zed, jetbrains or vscode; by default all that are found") @Positional("EDITOR")
          List<Host> editors,
      @Doc("Only show what would change") boolean dryRun) {}

  record Change(
      @Doc("The editor") Host editor,
      @Doc("Its settings file") String path,
      @Doc("added, unchanged, would add or skipped") String status,
      @Doc("Why it was skipped") @Nullable String reason) {}

  record Output(
      @Doc("One for each editor") List<Change> files,
      @Doc("The entry, for any other editor") ObjectNode entry) {}

  private final Environment environment;

  public EditorSetup(Environment environment) {
    this.environment = environment;
  }

  public Tool<?, ?> tool() {
    return Tool.named("set_up_editors", Input.class, Output.class)
        .description(
            "Enters the agent in the settings of Zed, JetBrains IDEs, or VS Code's ACP Client"
                + " extension. Each file is backed up.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "acp init",
            "Enter the agent in your editors' settings.",
            "acp init",
            "acp init zed --dry-run")
        .view(EditorSetup::view)
        .handler((input, _) -> setUp(input));
  }

  private Output setUp(Input input) {
    ObjectNode entry = Json.object().put("command", environment.launcher().orElse("selvedge"));
    entry.putArray("args").add("acp");
    environment
        .variable("SELVEDGE_HOME")
        .ifPresent(
            home ->
                entry.putObject("env").put("SELVEDGE_HOME", environment.resolve(home).toString()));
    List<Host> hosts =
        input.editors().isEmpty()
            ? Stream.of(Host.values())
                .filter(host -> Files.isDirectory(requireNonNull(fileOf(host).getParent())))
                .toList()
            : input.editors();
    return new Output(
        hosts.stream().map(host -> enter(host, entry, input.dryRun())).toList(), entry);
  }

  private Path fileOf(Host host) {
    Path config = environment.resolve(environment.variable("XDG_CONFIG_HOME").orElse("~/.config"));
    Path applications =
        System.getProperty("os.name").startsWith("Mac")
            ? environment.resolve("~/Library/Application Support")
            : environment.variable("APPDATA").map(Path::of).orElse(config);
    return switch (host) {
      case ZED -> config.resolve("zed/settings.json");
      case JETBRAINS -> environment.resolve("~/.jetbrains/acp.json");
      case VSCODE -> applications.resolve("Code/User/settings.json");
    };
  }

  private Change enter(Host host, ObjectNode common, boolean dryRun) {
    Path file = fileOf(host);
    String section = host == Host.VSCODE ? "acp.agents" : "agent_servers";
    ObjectNode entry =
        host == Host.ZED ? Json.object().put("type", "custom").setAll(common) : common;
    try {
      String before = Files.exists(file) ? Files.readString(file) : "";
      String text = before.isBlank() ? "{}\n" : before;
      JsonNode settings = Json.parse(text, file.toString());
      if (!settings.isObject() || (settings.has(section) && !settings.path(section).isObject())) {
        throw ToolError.invalid("'" + section + "' is not an object there. Add the entry by hand.");
      }
      JsonNode present = settings.path(section).path(ENTRY);
      if (present instanceof ObjectNode theirs) {
        entry = withAdditions(entry, theirs);
      }
      if (present.equals(entry)) {
        return new Change(host, file.toString(), "unchanged", null);
      }
      if (!dryRun) {
        Files.createDirectories(requireNonNull(file.getParent()));
        if (!before.isEmpty()) {
          Path backup = Path.of(file + ".selvedge-backup");
          for (int again = 2; Files.exists(backup); again++) {
            backup = Path.of(file + ".selvedge-backup-" + again);
          }
          AtomicFile.write(backup, before);
        }
        AtomicFile.write(file, JsonEditor.set(text, List.of(section, ENTRY), entry));
      }
      return new Change(host, file.toString(), dryRun ? "would add" : "added", null);
    } catch (IOException e) {
      return new Change(
          host, file.toString(), "skipped", ToolError.io("change it", e).getMessage());
    } catch (ToolError e) {
      return new Change(host, file.toString(), "skipped", e.getMessage());
    }
  }

  /** Keeps the keys, variables and further arguments that the user gave the entry. */
  private static ObjectNode withAdditions(ObjectNode ours, ObjectNode theirs) {
    ObjectNode merged = theirs.deepCopy().setAll(ours);
    if (theirs.path("args").valueStream().anyMatch(ours.at("/args/0")::equals)) {
      merged.set("args", theirs.get("args"));
    }
    if (theirs.path("env") instanceof ObjectNode own
        && ours.path("env") instanceof ObjectNode added) {
      merged.set("env", own.deepCopy().setAll(added));
    }
    return merged;
  }

  private static View view(Output output) {
    View view =
        output.files().isEmpty()
            ? new View().line("No editor was found. Name one: zed, jetbrains or vscode.")
            : new View();
    output
        .files()
        .forEach(
            change ->
                view.line(
                    (change.reason() == null ? Tone.GOOD : Tone.WARNING).of(change.status() + "  "),
                    Tone.PLAIN.of(
                        change.path() + (change.reason() == null ? "" : ": " + change.reason()))));
    return view.blank()
        .line(Tone.FAINT.of("Any other editor starts the agent with:"))
        .verbatim(Json.pretty(output.entry()));
  }
}
