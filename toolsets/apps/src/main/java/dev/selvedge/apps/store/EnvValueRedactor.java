package dev.selvedge.apps.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.SecretNames;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides secrets among a workload's environment values in its output. */
public final class EnvValueRedactor {
  /** A shorter value, such as 1, is hidden only after its name, or no line could be read. */
  private static final int SHORTEST_ALONE = 4;

  private static final int MOST_WORDS = 3;

  /** A word, a short number, or a short name with a version, such as utf8. */
  private static final Pattern ORDINARY =
      Pattern.compile(
          "|\\p{Lu}?\\p{Ll}{1,16}|\\p{Lu}{1,12}|\\d{1,6}|\\p{Alpha}{1,4}\\d{1,2}|\\d{1,4}\\p{Alpha}{1,2}");

  private final Map<String, String> replacements =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  public EnvValueRedactor(List<Map.Entry<String, String>> variables) {
    for (Map.Entry<String, String> variable : variables) {
      String value = variable.getValue();
      String quoted = Json.compact(value);
      Stream.concat(
              value.lines().map(String::strip),
              Stream.of(
                  quoted.substring(1, quoted.length() - 1),
                  URLEncoder.encode(value, UTF_8),
                  passwordIn(value)))
          .filter(form -> form.length() >= SHORTEST_ALONE)
          .forEach(form -> replacements.put(form, AppConfig.HIDDEN));
      if (!value.isEmpty() && value.length() < SHORTEST_ALONE) {
        replacements.put(
            variable.getKey() + "=" + value, variable.getKey() + "=" + AppConfig.HIDDEN);
      }
    }
  }

  /**
   * False only for a value that is made of plain words and numbers, under a name that promises no
   * secret.
   */
  public static boolean maybeSecret(String name, String value) {
    List<String> parts = List.of(value.split("[\\s./:,_@*=-]+", -1));
    boolean isPlace = value.matches("[./~].*|\\w+://[^@?]*|[\\w-]+(\\.[\\w-]+)+(:\\d+)?");
    return SecretNames.signOf(name).compareTo(SecretNames.Sign.KEY) >= 0
        || value.matches("(?is).*(secret|passw|token).*")
        || !CredentialRedactor.redact(value).equals(value)
        || value.matches(".*:.*@.*")
        || !parts.stream().allMatch(ORDINARY.asMatchPredicate())
        || (parts.size() > MOST_WORDS && !isPlace);
  }

  /**
   * A driver may print a URL's password without the rest. One that is a plain word, such as
   * postgres, stays.
   */
  private static String passwordIn(String value) {
    String password = value.replaceFirst("(?s)^[\\w+]++://[^:/@]*+:([^@]++)@.*", "$1");
    return ORDINARY.matcher(password).matches() ? "" : password;
  }

  /** Control codes go first, or one placed inside a value would keep it from being found. */
  public String apply(String output) {
    String clean = ControlCodes.strip(output);
    for (Map.Entry<String, String> replacement : replacements.entrySet()) {
      clean = clean.replace(replacement.getKey(), replacement.getValue());
    }
    return clean;
  }
}
