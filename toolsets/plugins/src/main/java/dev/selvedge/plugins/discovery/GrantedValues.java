package dev.selvedge.plugins.discovery;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.plugins.manifest.PluginManifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The values that a plugin has been allowed to see.
 *
 * @param variables what its process is started with
 * @param secrets what it may ask for by name
 */
public record GrantedValues(Map<String, String> variables, Map<String, String> secrets) {
  public static final GrantedValues NONE = new GrantedValues(Map.of(), Map.of());

  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)key|token|secret|pass|credential");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");
  private static final int SHORTEST_MASKED = 8;

  /** Looks up each name in the environment, and then among the home's secrets. */
  public static GrantedValues of(PluginManifest spec, List<String> passed, ToolsetContext context) {
    Function<Stream<String>, Map<String, String>> values =
        names -> {
          Map<String, String> found = new TreeMap<>();
          names.forEach(
              name -> context.variableOrSecret(name).ifPresent(value -> found.put(name, value)));
          return found;
        };
    return new GrantedValues(
        values.apply(
            Stream.concat(
                spec.wants().needs().stream().map(PluginManifest.Need::name), passed.stream())),
        values.apply(spec.wants().secrets().stream()));
  }

  /** The needs that have no value, and how to give them one. */
  public Optional<String> lack(PluginManifest spec) {
    List<PluginManifest.Need> missing =
        spec.wants().needs().stream().filter(need -> !variables.containsKey(need.name())).toList();
    return missing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "It needs "
                + missing.stream()
                    .map(
                        need ->
                            need.name() + (need.help().isEmpty() ? "" : " (" + need.help() + ")"))
                    .collect(joining(", "))
                + ". Set that in the environment, or with `selvedge secret set "
                + missing.getFirst().name()
                + "`.");
  }

  public Optional<String> find(String name) {
    return Optional.ofNullable(secrets.getOrDefault(name, variables.get(name)));
  }

  /** Fills in each <code>${NAME}</code> that has been granted; any other becomes empty. */
  public String expand(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(find(match.group(1)).orElse("")));
  }

  /** Hides the secrets that the plugin was given, should it say them back. */
  public String mask(String text) {
    return CredentialRedactor.hide(
        text,
        Stream.concat(
                secrets.values().stream(),
                variables.entrySet().stream()
                    .filter(entry -> SECRET_NAME.matcher(entry.getKey()).find())
                    .map(Map.Entry::getValue))
            .filter(value -> value.length() >= SHORTEST_MASKED)
            .toList());
  }

  @Override
  public String toString() {
    return "Grant of " + variables.keySet() + " and " + secrets.keySet();
  }
}
