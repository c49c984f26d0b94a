package dev.selvedge.gateway.config;

import static java.util.stream.Collectors.joining;

import dev.selvedge.gateway.spec.OperationName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Matches paths whatever their letter case and punctuation, so {@code edge-ha} is {@code edgeHA}.
 * In a pattern, {@code *} or a variable stands for part of one segment, and {@code **} for any
 * number.
 */
public final class PathPattern {
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();
  private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9/*]");

  private PathPattern() {}

  public static boolean matchesAny(List<String> patterns, String path) {
    String plain = plain(path).replace("*", "");
    return patterns.stream()
        .anyMatch(
            pattern ->
                COMPILED.computeIfAbsent(pattern, PathPattern::compile).matcher(plain).matches());
  }

  public static boolean matches(String pattern, String path) {
    return matchesAny(List.of(pattern), path);
  }

  public static String plain(String path) {
    return OperationName.segmentsOf(path).stream()
        .map(segment -> "/" + PUNCTUATION.matcher(segment.toLowerCase(Locale.ROOT)).replaceAll(""))
        .collect(joining());
  }

  private static Pattern compile(String pattern) {
    return Pattern.compile(
        OperationName.segmentsOf(plain(OperationName.fill(pattern, part -> part, _ -> "*")))
            .stream()
            .map(segment -> segment.equals("**") ? "(?:/.*)?" : "/" + segment.replace("*", "[^/]*"))
            .collect(joining()));
  }
}
