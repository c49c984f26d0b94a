package dev.selvedge.formats.text;

import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Hides credentials in free text. One is known by its {@linkplain TokenFormats format}, by the
 * {@linkplain SecretNames name} that it is given, or by its place in a command or a file.
 */
public final class CredentialRedactor {
  public static final String PLACEHOLDER = "[redacted]";

  private static final Pattern SOURCE_FILE =
      Pattern.compile(
          ".*\\.(py|pyi|[cm]?[jt]sx?|java|kts?|scala|go|rs|rb|php|cs|swift|dart|lua|[ch](pp)?|cc|exs?|vue|svelte)");
  private static final Pattern SETTINGS_FILE =
      Pattern.compile(
          "(.*/)?(\\.env([.-].*)?|credentials|\\.(npm|pypi|yarn)rc|.*\\.(env|ini|cfg|cnf|conf|properties|ya?ml|vars))");

  /** Files that hold a secret with no name beside it; the group is the secret. */
  private static final Map<String, String> BARE_FILES =
      Map.of(
          "(.*/)?\\.?pgpass(\\.conf)?", "(?m)^(?:[^:\\n]*+:){4}(.+)",
          "(.*/)?\\.?htpasswd", "(?m)^[^:\\n]*+:(.+)",
          "(.*/)?(\\.vault[-_](token|pass(word)?)(\\.txt)?|master\\.key|home\\.key|[\\w.-]*(password|token|secret)(\\.txt)?)",
              "\\A\\s*+(\\S++)\\s*+\\z");

  private CredentialRedactor() {}

  public static String redact(String text) {
    return replace(text, _ -> PLACEHOLDER);
  }

  /**
   * For a command or a call that a person must judge. Nothing that could do something is hidden,
   * since a command can be dressed up as a password.
   */
  public static String redactForReview(String text) {
    return replace(text, found -> found.matches("[\\w+/=.:@%~-]++") ? PLACEHOLDER : found);
  }

  /** Whether a field of a document holds a secret, going by its name. */
  public static boolean isSecretField(String name, JsonNode value) {
    if (!value.isString() && !value.isIntegralNumber()) {
      return false;
    }
    String text = value.asString();
    return switch (SecretNames.signOf(name)) {
      case STRONG ->
          text.length() >= (value.isString() ? 1 : 4) && !SecretAssignments.isStandIn(text);
      case KEY -> name.endsWith("_KEY") && !text.isEmpty() && !SecretAssignments.isStandIn(text);
      case WEAK, NONE -> false;
    };
  }

  /** Hides values that are known to be secret; the longest first, since one may hold another. */
  public static String hide(String text, Collection<String> secrets) {
    String hidden = text;
    for (String secret :
        secrets.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      hidden = hidden.replace(secret, PLACEHOLDER);
    }
    return hidden;
  }

  /** Puts {@code replacement}'s answer in the place of each credential. */
  public static String replace(String text, UnaryOperator<String> replacement) {
    return text.length() < 7
        ? text
        : replace(text, find(text, SecretAssignments.Syntax.UNKNOWN), replacement);
  }

  /** As {@link #replace}, for a file's text. Its name tells settings from source code. */
  public static String replaceInFile(String name, String text, UnaryOperator<String> replacement) {
    BitSet secret =
        find(
            text,
            SOURCE_FILE.matcher(name).matches()
                ? SecretAssignments.Syntax.CODE
                : SETTINGS_FILE.matcher(name).matches()
                    ? SecretAssignments.Syntax.SETTINGS
                    : SecretAssignments.Syntax.UNKNOWN);
    BARE_FILES.forEach(
        (names, value) -> {
          if (name.matches(names)) {
            Pattern.compile(value)
                .matcher(text)
                .results()
                .forEach(found -> secret.set(found.start(1), found.end(1)));
          }
        });
    return replace(text, secret, replacement);
  }

  private static BitSet find(String text, SecretAssignments.Syntax syntax) {
    BitSet secret = new BitSet();
    TokenFormats.find(text).forEach(token -> secret.set(token.start(), token.end()));
    SecretAssignments.mark(text, syntax, secret);
    SecretContextPatterns.mark(text, secret);
    return secret;
  }

  private static String replace(String text, BitSet secret, UnaryOperator<String> replacement) {
    if (secret.isEmpty()) {
      return text;
    }
    StringBuilder clean = new StringBuilder();
    int end = 0;
    for (int start = secret.nextSetBit(0); start >= 0; start = secret.nextSetBit(end)) {
      clean.append(text, end, start);
      end = secret.nextClearBit(start);
      clean.append(replacement.apply(text.substring(start, end)));
    }
    return clean.append(text, end, text.length()).toString();
  }
}
