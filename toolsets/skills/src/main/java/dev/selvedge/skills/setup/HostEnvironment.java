package dev.selvedge.skills.setup;

import dev.selvedge.api.Environment;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The variables that a host gives to a server that it starts. */
final class HostEnvironment {
  private static final Set<String> BASIC =
      Set.of("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER");
  private static final Pattern SENSITIVE =
      Pattern.compile("(?i)TOKEN|SECRET|PASSW|KEY|AUTH|CRED|PRIVATE|CERT");
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\{(?:env:)?(\\w+)}|\\$(\\w+)|\\{env:(\\w+)}");

  private HostEnvironment() {}

  /** {@code entry} is Selvedge's, as it stands in the host's file. */
  static Environment of(Host host, JsonNode entry, Environment user) {
    Map<String, String> variables = new HashMap<>(user.variables());
    variables.remove("SELVEDGE_PROFILE");
    if (host == Host.CODEX || host == Host.CLAUDE_DESKTOP) {
      variables.keySet().retainAll(BASIC);
    } else if (host == Host.GEMINI) {
      variables.keySet().removeIf(name -> SENSITIVE.matcher(name).find());
    }
    if (host == Host.CLAUDE_DESKTOP) {
      variables.put("PATH", "/usr/local/bin:/usr/bin:/bin");
    }
    for (JsonNode asked : entry.path(ServerEntryFormat.INHERITED)) {
      String name = asked.asString("");
      user.variable(name).ifPresent(value -> variables.put(name, value));
    }
    entry
        .path(host.form().variablesKey())
        .forEachEntry((name, value) -> variables.put(name, expand(value.asString(""), user)));
    return new Environment(variables, user.workingFolder(), user.clock());
  }

  /** A value that is only a reference, in any host's spelling, stands for the user's variable. */
  private static String expand(String value, Environment user) {
    return REFERENCE.matcher(value).matches()
        ? user.variable(REFERENCE.matcher(value).replaceFirst("$1$2$3")).orElse("")
        : value;
  }

  static Stream<Path> path(Environment environment) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(environment.variable("PATH").orElse(""))
        .filter(folder -> !folder.isEmpty())
        .map(environment::resolve);
  }

  static Optional<Path> find(String program, Environment environment) {
    return path(environment)
        .map(folder -> folder.resolve(program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
