package dev.selvedge.skills.setup;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A program that runs an agent, and where it keeps its servers, hooks and skills. */
public enum Host {
  CLAUDE("Claude Code", ".mcp.json", ".claude/skills", "claude-code"),
  CLAUDE_DESKTOP("Claude Desktop", null, null),
  CODEX("Codex", ".codex/config.toml", ".agents/skills"),
  CURSOR("Cursor", ".cursor/mcp.json", ".agents/skills"),
  VSCODE("VS Code", ".vscode/mcp.json", ".agents/skills", "vs-code", "code", "copilot"),
  GEMINI("Gemini CLI", ".gemini/settings.json", ".agents/skills", "gemini-cli"),
  WINDSURF("Windsurf", null, ".windsurf/skills"),
  OPENCODE("OpenCode", "opencode.json", ".agents/skills", "open-code");

  private final String label;
  private final @Nullable String projectConfig;
  private final @Nullable String projectSkills;
  private final String aliases;

  Host(
      String label,
      @Nullable String projectConfig,
      @Nullable String projectSkills,
      String... aliases) {
    this.label = label;
    this.projectConfig = projectConfig;
    this.projectSkills = projectSkills;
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

  /** The host's own folder in the user's home. */
  public Path folder(Environment environment) {
    return switch (this) {
      case CLAUDE ->
          environment.resolve(environment.variable("CLAUDE_CONFIG_DIR").orElse("~/.claude"));
      case CLAUDE_DESKTOP -> applicationData(environment).resolve("Claude");
      case CODEX -> environment.resolve(environment.variable("CODEX_HOME").orElse("~/.codex"));
      case CURSOR -> environment.resolve("~/.cursor");
      case VSCODE -> applicationData(environment).resolve("Code/User");
      case GEMINI -> environment.resolve("~/.gemini");
      case WINDSURF -> environment.resolve("~/.codeium/windsurf");
      case OPENCODE -> configHome(environment).resolve("opencode");
    };
  }

  /** Where the host reads skills from, if it does. */
  public Optional<Path> skillsFolder(Environment environment, boolean project) {
    if (project || projectSkills == null) {
      return Optional.ofNullable(projectSkills).map(environment::resolve);
    }
    return Optional.of(
        switch (this) {
          case CODEX -> environment.resolve("~/.agents/skills");
          case VSCODE -> environment.resolve("~/.copilot/skills");
          case CLAUDE, CLAUDE_DESKTOP, CURSOR, GEMINI, WINDSURF, OPENCODE ->
              folder(environment).resolve("skills");
        });
  }

  boolean isInstalled(Environment environment) {
    return Files.isDirectory(folder(environment))
        || configFile(environment, false).filter(Files::exists).isPresent();
  }

  Optional<Path> configFile(Environment environment, boolean project) {
    Optional<Path> file =
        project
            ? Optional.ofNullable(projectConfig).map(environment::resolve)
            : Optional.of(userConfig(environment));
    return this == OPENCODE ? file.map(Host::preferringJsonc) : file;
  }

  Optional<Path> hookFile(Environment environment, boolean project) {
    if (this != CLAUDE && this != CODEX) {
      return Optional.empty();
    }
    Path folder = project ? environment.resolve("." + id()) : folder(environment);
    return Optional.of(folder.resolve(this == CLAUDE ? "settings.json" : "hooks.json"));
  }

  /** The key under which servers are listed by name. */
  String serversKey() {
    return switch (this) {
      case CODEX -> "mcp_servers";
      case VSCODE -> "servers";
      case OPENCODE -> "mcp";
      case CLAUDE, CLAUDE_DESKTOP, CURSOR, GEMINI, WINDSURF -> "mcpServers";
    };
  }

  ObjectNode entry(Launch launch) {
    ObjectNode entry = Json.object();
    if (this == OPENCODE) {
      entry.put("type", "local").set("command", Json.tree(launch.server()));
      entry.put("enabled", true);
    } else {
      entry.put("command", launch.program()).set("args", Json.tree(Launch.SERVE));
    }
    if (this == CODEX) {
      // Codex otherwise hides the tools behind a search, where a model rarely looks.
      entry.set("omit_tools_from", Json.tree(List.of("deferred")));
      entry.put("startup_timeout_sec", 30);
    }
    if (!launch.variables().isEmpty()) {
      entry.set(this == OPENCODE ? "environment" : "env", Json.tree(launch.variables()));
    }
    return entry;
  }

  private Path userConfig(Environment environment) {
    Path folder = folder(environment);
    return switch (this) {
      case CLAUDE ->
          (environment.variable("CLAUDE_CONFIG_DIR").isPresent() ? folder : environment.userHome())
              .resolve(".claude.json");
      case CLAUDE_DESKTOP -> folder.resolve("claude_desktop_config.json");
      case CODEX -> folder.resolve("config.toml");
      case CURSOR, VSCODE -> folder.resolve("mcp.json");
      case GEMINI -> folder.resolve("settings.json");
      case WINDSURF -> folder.resolve("mcp_config.json");
      case OPENCODE -> folder.resolve("opencode.json");
    };
  }

  private static Path preferringJsonc(Path json) {
    Path jsonc = json.resolveSibling("opencode.jsonc");
    return Files.exists(jsonc) ? jsonc : json;
  }

  private static Path applicationData(Environment environment) {
    return System.getProperty("os.name").startsWith("Mac")
        ? environment.resolve("~/Library/Application Support")
        : environment.variable("APPDATA").map(environment::resolve).orElse(configHome(environment));
  }

  private static Path configHome(Environment environment) {
    return environment.resolve(environment.variable("XDG_CONFIG_HOME").orElse("~/.config"));
  }
}
