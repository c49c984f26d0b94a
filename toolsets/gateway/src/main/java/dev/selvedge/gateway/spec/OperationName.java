package dev.selvedge.gateway.spec;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An operation's name, which is all that is held in memory until it is used. */
public record OperationName(int number, String method, String path, String summary) {
  private static final Pattern VARIABLE = Pattern.compile("\\{([^{}]++)}");

  public List<String> segments() {
    return segmentsOf(path);
  }

  public static List<String> segmentsOf(String path) {
    return Arrays.stream(path.split("/", -1)).filter(segment -> !segment.isEmpty()).toList();
  }

  public static List<String> variablesOf(String template) {
    return VARIABLE.matcher(template).results().map(variable -> variable.group(1)).toList();
  }

  /**
   * The template with each variable replaced, and each literal part passed through {@code literal}.
   */
  public static String fill(
      String template, UnaryOperator<String> literal, UnaryOperator<String> variable) {
    String[] parts = VARIABLE.splitWithDelimiters(template, -1);
    return IntStream.range(0, parts.length)
        .mapToObj(
            i ->
                i % 2 == 0
                    ? literal.apply(parts[i])
                    : variable.apply(parts[i].substring(1, parts[i].length() - 1)))
        .collect(joining());
  }

  public String label() {
    return method + " " + path;
  }
}
