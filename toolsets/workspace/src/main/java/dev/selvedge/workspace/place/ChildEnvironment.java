package dev.selvedge.workspace.place;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolsetContext;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The variables that a child process gets: named ones only, since a key may be called anything. */
public final class ChildEnvironment {
  public static final ListSetting PASSTHROUGH =
      new ListSetting(
          "terminal.env_passthrough",
          "More environment variables that the agent's commands get; never a model provider's key");

  private static final Pattern HARMLESS =
      Pattern.compile(
          "PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|CI|XDG_(CONFIG|DATA|CACHE)_HOME"
              + "|(JAVA|MAVEN|M2|GRADLE_USER|CARGO|RUSTUP|GEM|ANDROID|PNPM|VOLTA)_HOME"
              + "|GO(PATH|ROOT|BIN|FLAGS|MODCACHE)|(PYENV|RBENV|DOTNET)_ROOT|(NVM|SDKMAN|ASDF|DEVELOPER)_DIR"
              + "|VIRTUAL_ENV|CONDA_PREFIX|(PYTHON|NODE_|GEM_|CLASS|PKG_CONFIG_|LD_LIBRARY_)PATH|CC|CXX|SDKROOT"
              + "|SSL_CERT_(FILE|DIR)|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)");
  private static final Pattern FOR_THE_NETWORK =
      Pattern.compile("(?i)SSH_AUTH_SOCK|(https?|all|no)_proxy");
  private static final Pattern NEVER =
      Pattern.compile(
          "SELVEDGE_.*|HF_TOKEN|(OPENAI|ANTHROPIC|GEMINI|GOOGLE|AZURE|OPENROUTER|XAI|DEEPSEEK|MISTRAL|GROQ"
              + "|CEREBRAS|TOGETHER|FIREWORKS|ZAI|MOONSHOT|KIMI|MINIMAX|NVIDIA|OLLAMA|BRAVE|TAVILY)_\\w*(API_KEY|TOKEN)");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)SELVEDGE_SECRET_.*|.*(KEY|TOKEN|SECRET|PASSWORD|PASSWD)");

  private ChildEnvironment() {}

  public static Map<String, String> of(ToolsetContext context, boolean withNetwork) {
    List<String> passed = PASSTHROUGH.in(context);
    Map<String, String> variables = new TreeMap<>();
    context
        .environment()
        .variables()
        .forEach(
            (name, value) -> {
              boolean usual =
                  HARMLESS.matcher(name).matches()
                      || (withNetwork
                          && FOR_THE_NETWORK.matcher(name).matches()
                          && !value.contains("@"));
              if (usual || (passed.contains(name) && !NEVER.matcher(name).matches())) {
                variables.put(name, value);
              }
            });
    // Nobody sits at a child's terminal, so nothing may page, colour or prompt.
    variables.putAll(
        Map.of(
            "TERM",
            "dumb",
            "NO_COLOR",
            "1",
            "PAGER",
            "cat",
            "GIT_PAGER",
            "cat",
            "GIT_TERMINAL_PROMPT",
            "0",
            "GIT_EDITOR",
            "true",
            "PYTHONUNBUFFERED",
            "1"));
    return variables;
  }

  /** The values of this process's secret variables, longest first, whatever shape they have. */
  public static List<String> secretValues(Environment environment) {
    return environment.variables().entrySet().stream()
        .filter(variable -> SECRET_NAME.matcher(variable.getKey()).matches())
        .map(Map.Entry::getValue)
        .filter(value -> value.length() >= 12 && !value.startsWith("/"))
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }
}
