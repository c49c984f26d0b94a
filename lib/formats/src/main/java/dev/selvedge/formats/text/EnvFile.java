package dev.selvedge.formats.text;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a {@code .env} file: one assignment on a line, with or without quotes and {@code export}.
 */
public final class EnvFile {
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "\\s*+(?:export\\s++)?([\\w.-]++)\\s*+=(?:\\s*+\"([^\"]*+)\"|\\s*+'([^']*+)'|(.*?))(?:(?<!\\s)\\s++#.*|(?<!\\s)\\s*+)");

  private EnvFile() {}

  /** The variables in their order; the last assignment to one wins, and other lines are ignored. */
  public static Map<String, String> parse(String text) {
    Map<String, String> variables = new LinkedHashMap<>();
    text.lines()
        .map(ASSIGNMENT::matcher)
        .filter(Matcher::matches)
        .forEach(
            line -> {
              variables.remove(line.group(1));
              variables.put(
                  line.group(1),
                  line.group(4) != null
                      ? line.group(4).strip()
                      : requireNonNullElse(line.group(2), line.group(3)));
            });
    return variables;
  }
}
