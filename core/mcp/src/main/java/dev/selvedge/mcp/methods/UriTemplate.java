package dev.selvedge.mcp.methods;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Reads the variables of an RFC 6570 template, simple or reserved, back out of a URI. */
final class UriTemplate {
  static final int MAX_URI = 4096;
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\+?)(\\w+)}");

  private UriTemplate() {}

  static Optional<ObjectNode> match(String template, String uri) {
    List<String> names = new ArrayList<>();
    StringBuilder pattern = new StringBuilder();
    Matcher variables = VARIABLE.matcher(template);
    int end = 0;
    while (variables.find()) {
      pattern.append(Pattern.quote(template.substring(end, variables.start())));
      pattern.append(variables.group(1).isEmpty() ? "([^/]+)" : "(.+)");
      names.add(variables.group(2));
      end = variables.end();
    }
    pattern.append(Pattern.quote(template.substring(end)));
    Matcher values = Pattern.compile(pattern.toString()).matcher(uri);
    if (uri.length() > MAX_URI || !values.matches()) {
      return Optional.empty();
    }
    try {
      ObjectNode arguments = Json.object();
      for (int i = 0; i < names.size(); i++) {
        arguments.put(
            names.get(i), URLDecoder.decode(values.group(i + 1).replace("+", "%2B"), UTF_8));
      }
      return Optional.of(arguments);
    } catch (IllegalArgumentException _) {
      return Optional.empty(); // A broken escape names nothing.
    }
  }
}
