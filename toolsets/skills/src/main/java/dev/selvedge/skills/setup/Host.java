package dev.selvedge.skills.setup;

import static java.util.Map.entry;

import dev.selvedge.api.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A program that runs an agent. {@link HostFiles} says where each keeps its files. */
public enum Host {
  CLAUDE("Claude Code", ServerEntryFormat.CLAUDE, "claude-code"),
  CLAUDE_DESKTOP("Claude Desktop", ServerEntryFormat.USUAL),
  CODEX("Codex", ServerEntryFormat.CODEX),
  CURSOR("Cursor", ServerEntryFormat.USUAL),
  VSCODE("VS Code", ServerEntryFormat.VSCODE, "vs-code", "code", "copilot", "github-copilot"),
  GEMINI("Gemini CLI", ServerEntryFormat.USUAL, "gemini-cli"),
  WINDSURF("Windsurf", ServerEntryFormat.USUAL),
  OPENCODE("OpenCode", ServerEntryFormat.OPENCODE, "open-code"),
  AMP("Amp", ServerEntryFormat.AMP),
  ANTIGRAVITY("Antigravity", ServerEntryFormat.USUAL, "antigravity-cli"),
  CLINE("Cline", ServerEntryFormat.USUAL, "cline-cli"),
  CONTINUE("Continue", ServerEntryFormat.USUAL),
  COPILOT_CLI("Copilot CLI", ServerEntryFormat.COPILOT, "github-copilot-cli"),
  DEVIN("Devin", ServerEntryFormat.USUAL),
  GOOSE("Goose", ServerEntryFormat.GOOSE),
  JUNIE("Junie", ServerEntryFormat.USUAL),
  KILO("Kilo Code", ServerEntryFormat.OPENCODE, "kilo-code", "kilocode"),
  KIRO("Kiro", ServerEntryFormat.USUAL, "kiro-cli"),
  QWEN("Qwen Code", ServerEntryFormat.USUAL, "qwen-code"),
  ROO("Roo Code", ServerEntryFormat.USUAL, "roo-code"),
  ZED("Zed", ServerEntryFormat.ZED);

  /** The ids in a sentence, for help. An annotation takes only a constant. */
  public static final String CHOICES =
      "amp, antigravity, claude, claude-desktop, cline, codex, continue, copilot-cli, cursor,"
          + " devin, gemini, goose, junie, kilo, kiro, opencode, qwen, roo, vscode, windsurf or"
          + " zed";

  /** Set-up's own file among Gemini CLI's policies. */
  static final String POLICY_FILE = "selvedge.toml";

  /** Amp, Copilot CLI, Goose and Zed share their commands' names with other programs. */
  private static final Map<Host, String> COMMANDS =
      Map.ofEntries(
          entry(CLAUDE, "claude"),
          entry(CLINE, "cline"),
          entry(CODEX, "codex"),
          entry(CURSOR, "cursor"),
          entry(DEVIN, "devin"),
          entry(GEMINI, "gemini"),
          entry(JUNIE, "junie"),
          entry(KILO, "kilo"),
          entry(KIRO, "kiro-cli"),
          entry(OPENCODE, "opencode"),
          entry(QWEN, "qwen"),
          entry(VSCODE, "code"),
          entry(WINDSURF, "windsurf"));

  private final String label;
  private final ServerEntryFormat form;
  private final String aliases;

  Host(String label, ServerEntryFormat form, String... aliases) {
    this.label = label;
    this.form = form;
    this.aliases = " " + String.join(" ", aliases) + " ";
  }

  public static Optional<Host> named(String typed) {
    String name = typed.strip().toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    return Arrays.stream(values())
        .filter(
            host ->
                host.id().equals(name)
                    || (!name.isEmpty() && host.aliases.contains(" " + name + " ")))
        .findFirst();
  }

  public static List<String> ids() {
    return Arrays.stream(values()).map(Host::id).toList();
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String label() {
    return label;
  }

  ServerEntryFormat form() {
    return form;
  }

  /** The host's own folder in the user's home. */
  public Path folder(Environment environment) {
    return HostFiles.folder(this, environment);
  }

  /** Where the host reads skills from, if it does. */
  public Optional<Path> skillsFolder(Environment environment, boolean project) {
    return project
        ? HostFiles.projectSkills(this).map(environment::resolve)
        : HostFiles.userSkills(this, environment);
  }

  /** Where it reads a project's skills from, as a path within the project. */
  public Optional<String> projectSkills() {
    return HostFiles.projectSkills(this);
  }

  public boolean isInstalled(Environment environment) {
    return Files.isDirectory(folder(environment))
        || Optional.ofNullable(COMMANDS.get(this))
            .flatMap(command -> HostEnvironment.find(command, environment))
            .isPresent()
        || HostFiles.userConfigs(this, environment).stream()
            .anyMatch(
                file ->
                    Files.exists(file)
                        || (this != CLAUDE && Files.isDirectory(file.resolveSibling(""))));
  }

  /**
   * Of the files that the host would read, the first that exists, else the first in plain JSON,
   * TOML or YAML.
   */
  Optional<Path> configFile(Environment environment, boolean project) {
    List<Path> files =
        project
            ? HostFiles.projectConfigs(this).stream().map(environment::resolve).toList()
            : HostFiles.userConfigs(this, environment);
    return files.stream()
        .filter(Files::exists)
        .findFirst()
        .or(() -> files.stream().filter(file -> !file.toString().endsWith(".jsonc")).findFirst());
  }

  /** Codex needs no rules, and Gemini CLI reads none from a project. */
  Optional<Path> rulesFile(Environment environment, boolean project) {
    if (this == GEMINI && !project) {
      return Optional.of(folder(environment).resolve("policies").resolve(POLICY_FILE));
    }
    if (this == OPENCODE) {
      return configFile(environment, project);
    }
    return this == CLAUDE ? hookFile(environment, project) : Optional.empty();
  }

  Optional<Path> hookFile(Environment environment, boolean project) {
    if (this != CLAUDE && this != CODEX) {
      return Optional.empty();
    }
    Path folder = project ? environment.resolve("." + id()) : folder(environment);
    return Optional.of(folder.resolve(this == CLAUDE ? "settings.json" : "hooks.json"));
  }
}
