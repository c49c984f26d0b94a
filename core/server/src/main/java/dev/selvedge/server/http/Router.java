package dev.selvedge.server.http;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the endpoints at a path. A fixed path beats one with variables. */
final class Router {
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\+?)(\\w+)}");

  record Match(Endpoint endpoint, Map<String, String> variables) {}

  private record Entry(Endpoint endpoint, Pattern pattern, List<String> names) {}

  private final List<Entry> entries;

  Router(List<Endpoint> endpoints) {
    Set<String> taken = new HashSet<>();
    for (Endpoint endpoint : endpoints) {
      if (!taken.add(endpoint.method() + endpoint.path())) {
        throw new IllegalArgumentException("Two routes are at " + endpoint.path());
      }
    }
    entries =
        endpoints.stream()
            .map(Router::compile)
            .sorted(Comparator.comparing(entry -> !entry.names().isEmpty()))
            .toList();
  }

  /** Takes the path as it was sent, so that an escaped slash stays within its segment. */
  List<Match> at(String path) {
    List<Match> matches = new ArrayList<>();
    for (Entry entry : entries) {
      Matcher found = entry.pattern().matcher(path);
      if (found.matches()) {
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < entry.names().size(); i++) {
          variables.put(
              entry.names().get(i), Exchange.decode(found.group(i + 1).replace("+", "%2B")));
        }
        matches.add(new Match(entry.endpoint(), variables));
      }
    }
    return matches;
  }

  private static Entry compile(Endpoint endpoint) {
    List<String> names = new ArrayList<>();
    String pattern =
        VARIABLE
            .matcher(endpoint.path())
            .replaceAll(
                variable -> {
                  names.add(variable.group(2));
                  return Matcher.quoteReplacement(
                      variable.group(1).isEmpty() ? "\\E([^/]+)\\Q" : "\\E(.+?)\\Q");
                });
    return new Entry(endpoint, Pattern.compile("\\Q" + pattern + "\\E/?"), names);
  }
}
