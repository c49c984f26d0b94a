package dev.selvedge.formats.text;

import dev.selvedge.api.Environment;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Which variables a child process gets: named ones only, since a key may be called anything. */
public final class EnvironmentAllowlist {
  private static final Pattern HARMLESS =
      Pattern.compile(
          "PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_[A-Z]+|TZ|TMPDIR|CI|XDG_(CONFIG|DATA|CACHE)_HOME"
              + "|(JAVA|MAVEN|M2|GRADLE_USER|CARGO|RUSTUP|GEM|ANDROID|PNPM|VOLTA)_HOME"
              + "|GO(PATH|ROOT|BIN|FLAGS|MODCACHE)|(PYENV|RBENV|DOTNET)_ROOT|(NVM|SDKMAN|ASDF|DEVELOPER)_DIR"
              + "|PYENV_VERSION|VIRTUAL_ENV|CONDA_PREFIX|(PYTHON|NODE_|GEM_|CLASS|PKG_CONFIG_|LD_LIBRARY_)PATH|CC|CXX|SDKROOT"
              + "|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)");
  private static final Pattern FOR_THE_NETWORK =
      Pattern.compile("(?i)SSH_AUTH_SOCK|(https?|all|no)_proxy");
  private static final Pattern OUR_OWN =
      Pattern.compile(
          "SELVEDGE_.*|HF_TOKEN|(OPENAI|ANTHROPIC|GEMINI|GOOGLE|AZURE|OPENROUTER|XAI|DEEPSEEK|MISTRAL|GROQ"
              + "|CEREBRAS|TOGETHER|FIREWORKS|ZAI|MOONSHOT|KIMI|MINIMAX|NVIDIA|OLLAMA)_API_(KEY|TOKEN)");

  private EnvironmentAllowlist() {}

  /** The variables that say where things are, and hold no secret. */
  public static Map<String, String> forChild(Environment environment, boolean withNetwork) {
    Map<String, String> variables = new TreeMap<>();
    environment
        .variables()
        .forEach(
            (name, value) -> {
              if (HARMLESS.matcher(name).matches()
                  || (withNetwork
                      && FOR_THE_NETWORK.matcher(name).matches()
                      && !value.contains("@"))) {
                variables.put(name, value);
              }
            });
    return variables;
  }

  /** Selvedge's own variables and model providers' keys, which no setting hands to a child. */
  public static boolean isWithheld(String name) {
    return OUR_OWN.matcher(name).matches();
  }

  /** Whether a variable, header, flag or field is named like one that holds a secret. */
  public static boolean namesASecret(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    // Here a wrong yes costs little, so every key and token counts.
    return upper.startsWith("SELVEDGE_SECRET_")
        || upper.endsWith("KEY")
        || upper.endsWith("TOKEN")
        || SecretNames.isSecret(name);
  }

  /** The values of this process's secret variables, longest first, whatever shape they have. */
  public static List<String> secretValues(Environment environment) {
    return environment.variables().entrySet().stream()
        .filter(variable -> namesASecret(variable.getKey()))
        .map(Map.Entry::getValue)
        .filter(value -> value.length() >= 12 && !value.startsWith("/"))
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }
}
