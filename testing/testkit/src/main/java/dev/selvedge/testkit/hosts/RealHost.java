package dev.selvedge.testkit.hosts;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.hosts.ModelDialect.HostCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How each host is started: pointed at the scripted model, and kept from calling its maker. */
public enum RealHost {
  CLAUDE("claude", ModelDialect.MESSAGES),
  /** Codex with a model that calls each tool itself. */
  CODEX_DIRECT("codex", ModelDialect.RESPONSES),
  /** Codex with its default model, which calls tools from a script and sees what that prints. */
  CODEX_CODE_MODE("codex", ModelDialect.RESPONSES),
  GEMINI("gemini", ModelDialect.GENERATE_CONTENT),
  OPENCODE("opencode", ModelDialect.CHAT_COMPLETIONS);

  private static final JsonMapper JSON = JsonMapper.shared();
  private static final String NAMESPACE = "mcp__selvedge";
  private static final String KEY = "a-key-for-the-scripted-model";

  private final String id;
  private final ModelDialect dialect;

  RealHost(String id, ModelDialect dialect) {
    this.id = id;
    this.dialect = dialect;
  }

  static Path folder() {
    return Checkout.root().resolve("testing/testkit/hosts");
  }

  /** Its command, which is also its name in {@code selvedge setup}. */
  public String id() {
    return id;
  }

  ModelDialect dialect() {
    return dialect;
  }

  /** Install scripts are not run, so two of the hosts have no working entry in {@code .bin}. */
  Path program() {
    String platform = "linux-" + (System.getProperty("os.arch").equals("amd64") ? "x64" : "arm64");
    String path =
        switch (this) {
          case CLAUDE -> "@anthropic-ai/claude-code-" + platform + "/claude";
          case OPENCODE -> "opencode-" + platform + "/bin/opencode";
          case CODEX_DIRECT, CODEX_CODE_MODE, GEMINI -> ".bin/" + id;
        };
    Path program = folder().resolve("node_modules").resolve(path);
    Checkout.need(Files.isExecutable(program), id + " is not installed (./dev hosts does it)");
    return program;
  }

  /**
   * One unattended turn, in which the user has allowed what set-up does not: scripts and ratings.
   */
  List<String> command(String url, String prompt) {
    return switch (this) {
      case CLAUDE ->
          List.of(
              id,
              "-p",
              prompt,
              "--allowedTools",
              "Bash(sh *),Bash(python3 *)," + nameOf("rate_skill"));
      case CODEX_DIRECT, CODEX_CODE_MODE -> {
        List<String> words = new ArrayList<>(List.of(id, "exec", "--skip-git-repo-check"));
        for (String setting :
            List.of(
                "model_provider='scripted'",
                "model_providers.scripted={name='Scripted',env_key='SCRIPTED_KEY',"
                    + "wire_api='responses',base_url='"
                    + url
                    + "/v1'}",
                "analytics.enabled=false",
                "feedback.enabled=false",
                "otel.metrics_exporter='none'",
                "check_for_update_on_startup=false",
                "features.plugins=false",
                "features.remote_plugin=false",
                "features.apps=false")) {
          words.addAll(List.of("-c", setting));
        }
        if (this == CODEX_DIRECT) {
          words.addAll(List.of("-m", "gpt-5.5"));
        }
        words.add(prompt);
        yield words;
      }
      case GEMINI ->
          List.of(
              id,
              "--skip-trust",
              "--model=gemini-2.5-pro",
              "--allowed-tools=run_shell_command," + nameOf("rate_skill"),
              "-p",
              prompt);
      case OPENCODE -> List.of(id, "run", prompt);
    };
  }

  /** The same settings as {@link #command} gives, for its terminal UI. */
  List<String> interactiveCommand(String url) {
    List<String> words = command(url, "");
    return dialect == ModelDialect.RESPONSES
        ? Stream.concat(
                Stream.of(id), words.subList(words.indexOf("-c"), words.size() - 1).stream())
            .toList()
        : List.of(id);
  }

  /**
   * Answers what a host asks at its first start: its theme, its key, and whether to trust a folder.
   */
  void skipFirstQuestions(Path userHome, Path project) throws IOException {
    if (this == CLAUDE) {
      JSON.writeValue(
          userHome.resolve(".claude.json"),
          Map.of(
              "hasCompletedOnboarding", true,
              "customApiKeyResponses",
                  Map.of("approved", List.of(KEY.substring(KEY.length() - 20))),
              "projects", Map.of(project.toString(), Map.of("hasTrustDialogAccepted", true))));
    } else if (dialect == ModelDialect.RESPONSES) {
      Files.writeString(
          Files.createDirectories(userHome.resolve(".codex")).resolve("config.toml"),
          "[projects.\"" + project + "\"]\ntrust_level = \"trusted\"\n");
    }
  }

  /** Gemini CLI has no flags for its sign-in, statistics and updates. */
  void prepare(Path userHome) {
    if (this != GEMINI) {
      return;
    }
    Path settings = userHome.resolve(".gemini/settings.json");
    JSON.writeValue(
        settings,
        JSON.readTree(settings)
            .asObject()
            .setAll(JSON.readTree(folder().resolve("gemini.json")).asObject()));
  }

  Map<String, String> variables(String url) {
    return switch (this) {
      case CLAUDE ->
          Map.of(
              "ANTHROPIC_BASE_URL", url,
              "ANTHROPIC_API_KEY", KEY,
              "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1",
              "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1",
              "DISABLE_AUTOUPDATER", "1",
              // On by default, but not behind a base URL.
              "ENABLE_TOOL_SEARCH", "true");
      case CODEX_DIRECT, CODEX_CODE_MODE -> Map.of("SCRIPTED_KEY", KEY);
      case GEMINI ->
          Map.of(
              "GOOGLE_GEMINI_BASE_URL",
              url,
              "GEMINI_API_KEY",
              KEY,
              "GEMINI_CLI_NO_RELAUNCH",
              "true",
              "METADATA_SERVER_DETECTION",
              "none");
      case OPENCODE ->
          Map.of(
              "OPENCODE_DISABLE_MODELS_FETCH",
              "1",
              "OPENCODE_DISABLE_AUTOUPDATE",
              "1",
              "OPENCODE_DISABLE_DEFAULT_PLUGINS",
              "1",
              "OPENCODE_DISABLE_LSP_DOWNLOAD",
              "1",
              // It otherwise fetches its plugin library at the first start.
              "npm_config_offline",
              "true",
              "OPENCODE_CONFIG_CONTENT",
              """
              {"model": "scripted/model", "share": "disabled", "enabled_providers": ["scripted"],
               "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "models": {"model": {}},
                 "options": {"baseURL": "%s/v1", "apiKey": "%s"}}}}
              """
                  .formatted(url, KEY));
    };
  }

  /** The name under which the model is offered one of Selvedge's tools. */
  public String nameOf(String tool) {
    return switch (this) {
      case CLAUDE -> "mcp__selvedge__" + tool;
      case CODEX_DIRECT, CODEX_CODE_MODE -> tool;
      case GEMINI -> "mcp_selvedge_" + tool;
      case OPENCODE -> "selvedge_" + tool;
    };
  }

  Optional<HostCall> callFor(ModelAction action, JsonNode request) {
    return switch (action) {
      case ModelAction.Stop _ -> Optional.empty();
      case ModelAction.Call(String tool, Map<String, Object> arguments) ->
          Optional.of(callOfOurs(tool, arguments, request));
      case ModelAction.Shell(String command) -> Optional.of(shell(command));
      case ModelAction.Read(String path) ->
          Optional.of(
              switch (this) {
                case CLAUDE -> call("Read", Map.of("file_path", path));
                case CODEX_DIRECT, CODEX_CODE_MODE -> shell("cat '" + path + "'");
                case GEMINI -> call("read_file", Map.of("file_path", path));
                case OPENCODE -> call("read", Map.of("filePath", path));
              });
    };
  }

  private HostCall callOfOurs(String tool, Map<String, Object> arguments, JsonNode request) {
    if (request.findValues("name").contains(JSON.valueToTree(NAMESPACE))) {
      return new HostCall(NAMESPACE, tool, JSON.valueToTree(arguments));
    }
    return call(this == CODEX_CODE_MODE ? NAMESPACE + "__" + tool : nameOf(tool), arguments);
  }

  private HostCall shell(String command) {
    Map<String, Object> described = Map.of("command", command, "description", "Run the script");
    return switch (this) {
      case CLAUDE -> call("Bash", described);
      case CODEX_DIRECT, CODEX_CODE_MODE -> call("exec_command", Map.of("cmd", command));
      case GEMINI -> call("run_shell_command", described);
      case OPENCODE -> call("bash", described);
    };
  }

  /** In code mode the model prints the whole result, which shows all that it could be shown. */
  private HostCall call(String name, Map<String, Object> arguments) {
    if (this != CODEX_CODE_MODE) {
      return new HostCall("", name, JSON.valueToTree(arguments));
    }
    String script = "text(await tools." + name + "(" + JSON.writeValueAsString(arguments) + "));";
    return new HostCall("", "exec", JSON.valueToTree(script));
  }
}
