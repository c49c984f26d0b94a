package dev.selvedge.skills.setup;

import dev.selvedge.api.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where hosts keep their servers and skills. Lists of files are in the order of preference. */
final class HostFiles {
  private HostFiles() {}

  static Path folder(Host host, Environment environment) {
    Optional<Path> onWindows = environment.variable("APPDATA").map(environment::resolve);
    Path config = environment.resolve(environment.variable("XDG_CONFIG_HOME").orElse("~/.config"));
    Path applications =
        System.getProperty("os.name").startsWith("Mac")
            ? environment.resolve("~/Library/Application Support")
            : onWindows.orElse(config);
    return switch (host) {
      case CLAUDE -> movable(environment, "CLAUDE_CONFIG_DIR", "~/.claude");
      case CODEX -> movable(environment, "CODEX_HOME", "~/.codex");
      case CLINE -> movable(environment, "CLINE_DIR", "~/.cline");
      case COPILOT_CLI -> movable(environment, "COPILOT_HOME", "~/.copilot");
      case CONTINUE, CURSOR, GEMINI, JUNIE, KIRO, QWEN -> environment.resolve("~/." + host.id());
      case ANTIGRAVITY -> environment.resolve("~/.gemini/antigravity");
      case WINDSURF -> environment.resolve("~/.codeium/windsurf");
      case AMP, KILO, OPENCODE -> config.resolve(host.id());
      case DEVIN, ZED -> onWindows.orElse(config).resolve(host.id());
      case GOOSE ->
          onWindows.map(data -> data.resolve("Block/goose/config")).orElse(config.resolve("goose"));
      case CLAUDE_DESKTOP -> applications.resolve("Claude");
      case VSCODE -> applications.resolve("Code/User");
      case ROO -> applications.resolve("Code/User/globalStorage/rooveterinaryinc.roo-cline");
    };
  }

  static List<Path> userConfigs(Host host, Environment environment) {
    Path folder = folder(host, environment);
    return switch (host) {
      case CLAUDE ->
          in(
              environment.variable("CLAUDE_CONFIG_DIR").isPresent()
                  ? folder
                  : environment.userHome(),
              ".claude.json");
      case CLAUDE_DESKTOP -> in(folder, "claude_desktop_config.json");
      case CODEX -> in(folder, "config.toml");
      case CURSOR, VSCODE -> in(folder, "mcp.json");
      case GEMINI, QWEN, ZED -> in(folder, "settings.json");
      case DEVIN, WINDSURF -> in(folder, "mcp_config.json");
      case KILO, OPENCODE -> in(folder, host.id() + ".jsonc", host.id() + ".json");
      case AMP -> in(folder, "settings.json", "settings.jsonc");
      case CONTINUE -> in(folder, "mcpServers/selvedge.json");
      case COPILOT_CLI -> in(folder, "mcp-config.json");
      case GOOSE -> in(folder, "config.yaml");
      case JUNIE -> in(folder, "mcp/mcp.json");
      case KIRO -> in(folder, "settings/mcp.json");
      case ROO -> in(folder, "settings/mcp_settings.json");
      case ANTIGRAVITY -> in(folder, "../config/mcp_config.json");
      case CLINE -> in(folder, "data/settings/cline_mcp_settings.json");
    };
  }

  static List<String> projectConfigs(Host host) {
    return switch (host) {
      case CLAUDE_DESKTOP, CLINE, COPILOT_CLI, GOOSE, WINDSURF -> List.of();
      case CLAUDE -> List.of(".mcp.json");
      case CODEX -> List.of(".codex/config.toml");
      case CURSOR, ROO, VSCODE -> List.of("." + host.id() + "/mcp.json");
      case GEMINI, QWEN, ZED -> List.of("." + host.id() + "/settings.json");
      case OPENCODE -> List.of("opencode.jsonc", "opencode.json");
      case KILO -> List.of("kilo.jsonc", "kilo.json", ".kilo/kilo.jsonc", ".kilo/kilo.json");
      case AMP -> List.of(".amp/settings.json", ".amp/settings.jsonc");
      case ANTIGRAVITY -> List.of(".agents/mcp_config.json");
      case CONTINUE -> List.of(".continue/mcpServers/selvedge.json");
      case DEVIN -> List.of(".devin/mcp_config.json");
      case JUNIE -> List.of(".junie/mcp/mcp.json");
      case KIRO -> List.of(".kiro/settings/mcp.json");
    };
  }

  static Optional<Path> userSkills(Host host, Environment environment) {
    Path folder = folder(host, environment);
    Path parent =
        switch (host) {
          case CLAUDE_DESKTOP -> null;
          case CLINE, CODEX, ZED -> environment.resolve("~/.agents");
          case VSCODE -> environment.resolve("~/.copilot");
          case KILO, ROO -> environment.resolve("~/." + host.id());
          case AMP -> folder.resolveSibling("agents");
          case ANTIGRAVITY -> folder.resolveSibling("config");
          case CLAUDE,
              CONTINUE,
              COPILOT_CLI,
              CURSOR,
              DEVIN,
              GEMINI,
              GOOSE,
              JUNIE,
              KIRO,
              OPENCODE,
              QWEN,
              WINDSURF ->
              folder;
        };
    return Optional.ofNullable(parent).map(path -> path.resolve("skills"));
  }

  static Optional<String> projectSkills(Host host) {
    return switch (host) {
      case CLAUDE_DESKTOP -> Optional.empty();
      case CLAUDE, CONTINUE, DEVIN, GOOSE, JUNIE, KIRO, QWEN, ROO, WINDSURF ->
          Optional.of("." + host.id() + "/skills");
      case AMP,
          ANTIGRAVITY,
          CLINE,
          CODEX,
          COPILOT_CLI,
          CURSOR,
          GEMINI,
          KILO,
          OPENCODE,
          VSCODE,
          ZED ->
          Optional.of(".agents/skills");
    };
  }

  private static Path movable(Environment environment, String variable, String usual) {
    return environment.resolve(environment.variable(variable).orElse(usual));
  }

  private static List<Path> in(Path folder, String... names) {
    return Stream.of(names).map(name -> folder.resolve(name).normalize()).toList();
  }
}
