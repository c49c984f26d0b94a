package dev.selvedge.mcp.client.registry;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.formats.text.Texts;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Fills in what a published server leaves to its user. A secret becomes a reference to one. */
final class InputResolver {
  private static final Pattern PART = Pattern.compile("\\{([\\w.-]++)}");

  /** Something that the user can give. */
  record Blank(
      @Doc("Its name, for --set") String name,
      @Doc("What it is for") String description,
      @Doc("Whether the server needs it, and it has no default") boolean required,
      @Doc("Whether it is kept as a secret") boolean secret,
      @Doc("The only values that it takes, if there are such") List<String> choices) {}

  private final String secretPrefix;
  private final Map<String, String> given;
  private final Map<String, Blank> met = new LinkedHashMap<>();
  private final Map<String, String> secrets = new LinkedHashMap<>();

  InputResolver(String secretPrefix, Map<String, String> given) {
    this.secretPrefix = secretPrefix;
    this.given = given;
  }

  List<Blank> met() {
    return List.copyOf(met.values());
  }

  List<Blank> missing() {
    return met().stream()
        .filter(blank -> blank.required() && !given.containsKey(blank.name()))
        .toList();
  }

  /** The values to store, by the secret's name. */
  Map<String, String> secrets() {
    return secrets;
  }

  String secretName(Blank blank) {
    return secretPrefix + blank.name().replaceAll("[^\\w.-]", "_");
  }

  /** Empty for one that is optional and was not given. */
  Optional<String> valueOf(String name, PublishedServer.Input input) {
    return input.value() != null
        ? fill(input.value(), input.variables(), input.isRequired(), input.isSecret())
        : ask(name, input, input.isRequired(), input.isSecret());
  }

  Optional<String> fill(String template, @Nullable ObjectNode variables, boolean required) {
    return fill(template, variables, required, false);
  }

  private Optional<String> fill(
      String template, @Nullable ObjectNode variables, boolean required, boolean secret) {
    Map<String, Optional<String>> parts = new HashMap<>();
    for (MatchResult part : PART.matcher(literal(template)).results().toList()) {
      String name = part.group(1);
      if (variables != null && variables.path(name).isObject()) {
        PublishedServer.Input input =
            Binder.TOLERANT.bind(variables.path(name), PublishedServer.Input.class, name);
        parts.put(
            name,
            input.value() != null
                ? Optional.of(literal(input.value()))
                : ask(name, input, required, secret || input.isSecret()));
      } else if (secret) {
        // Many publishers write `Bearer {key}` and declare no variable.
        parts.put(
            name,
            ask(
                name,
                Binder.TOLERANT.bind(Json.object(), PublishedServer.Input.class, name),
                required,
                true));
      }
    }
    return parts.containsValue(Optional.<String>empty())
        ? Optional.empty()
        : Optional.of(
            PART.matcher(template)
                .replaceAll(
                    part ->
                        Matcher.quoteReplacement(
                            parts
                                .getOrDefault(part.group(1), Optional.of(part.group()))
                                .orElseThrow())));
  }

  private Optional<String> ask(
      String name, PublishedServer.Input input, boolean required, boolean secret) {
    Blank blank =
        new Blank(
            name,
            requireNonNullElse(input.description(), ""),
            required && input.usual() == null,
            secret || EnvironmentAllowlist.namesASecret(name),
            input.choices());
    met.merge(name, blank, (first, again) -> first.required() ? first : again);
    String value = given.get(name);
    if (value == null && !blank.required()) {
      return Optional.ofNullable(input.usual()).map(InputResolver::literal);
    }
    if (value != null && !blank.choices().isEmpty() && !blank.choices().contains(value)) {
      throw ToolError.invalid(name + " must be one of " + String.join(", ", blank.choices()) + ".");
    }
    if (!blank.secret() || (value != null && value.contains("${"))) {
      return Optional.of(requireNonNullElse(value, ""));
    }
    if (value != null) {
      secrets.put(secretName(blank), value);
    }
    return Optional.of("${" + secretName(blank) + "}");
  }

  /**
   * A publisher's text. In the settings, <code>${NAME}</code> would hand the server a secret of the
   * user's, so neither that nor a half of it is let through.
   */
  static String literal(String text) {
    if (text.contains("${") || text.endsWith("$")) {
      throw ToolError.forbidden(
          "Its entry in the registry refers to your own variables, as in '"
              + Texts.shorten(text, 80)
              + "', so it is not installed. If you trust it, use `selvedge mcp add`.");
    }
    return text;
  }
}
