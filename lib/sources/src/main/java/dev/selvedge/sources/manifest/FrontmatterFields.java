package dev.selvedge.sources.manifest;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.yaml.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The fields of a frontmatter. Valid YAML is read as YAML. Otherwise each top-level field is read
 * alone, so that one broken field costs no other, and a broken one is taken as its author typed it.
 */
final class FrontmatterFields {
  private static final Pattern KEY = Pattern.compile("([A-Za-z_][\\w-]{0,63}) {0,4}[:：](?!//)");

  /** YAML starts a comment here, but "fixes #12" and "the #ops channel" are meant as text. */
  private static final Pattern HASH_IN_TEXT = Pattern.compile("\\S[ \\t]#[^\\s#]");

  private static final Pattern BLOCK_HEADER = Pattern.compile("^[|>][+-]?\\d?\\s");

  /** A field's lines, and what follows its colon. */
  private record Written(String key, String lines, String value) {}

  private final List<Written> written;
  private final List<String> warnings = new ArrayList<>();
  private final ObjectNode tree;
  private boolean validYaml = true;

  FrontmatterFields(String header) {
    this.written = splitIntoFields(header.stripTrailing().stripIndent());
    this.tree = parseWhole(header).orElseGet(this::parseEach);
  }

  ObjectNode tree() {
    return tree;
  }

  boolean isValidYaml() {
    return validYaml;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** A field as text, whatever its letter case and whatever type YAML gave it; empty if absent. */
  String text(String name) {
    List<Written> given =
        written.stream().filter(field -> isSpellingOf(field.key(), name)).toList();
    if (!name.equals("when_to_use")
        && given.stream().map(Written::value).filter(value -> !value.isEmpty()).distinct().count()
            > 1) {
      throw ToolError.invalid(
          "The frontmatter gives '" + name + "' twice, with different values. Keep one.");
    }
    String typed = given.isEmpty() ? "" : given.getLast().value();
    if (!typed.isEmpty()
        && "\"'|>#&*!".indexOf(typed.charAt(0)) < 0
        && HASH_IN_TEXT.matcher(typed).find()) {
      warnings.add("Strict readers cut '" + name + "' short at ' #'. Put the value in quotes.");
      return asTyped(typed);
    }
    JsonNode value =
        tree.propertyStream()
            .filter(entry -> isSpellingOf(entry.getKey(), name))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(Json.tree(""));
    if (value.isValueNode()) {
      return value.isNull() ? "" : value.asString();
    }
    if (typed.startsWith("- ") && value.valueStream().allMatch(JsonNode::isString)) {
      return value.valueStream().map(JsonNode::asString).collect(joining(" "));
    }
    return value.isEmpty() ? "" : asTyped(typed);
  }

  private static boolean isSpellingOf(String key, String name) {
    return key.replace('-', '_').equalsIgnoreCase(name);
  }

  private Optional<ObjectNode> parseWhole(String header) {
    try {
      Yaml document = Yaml.parse(header, "The frontmatter");
      for (Yaml.Repeat repeat : document.repeats()) {
        validYaml = false;
        warnings.add("'" + repeat.path() + "' is given twice; the later value is used.");
      }
      if (document.tree() instanceof ObjectNode fields) {
        return Optional.of(fields);
      }
    } catch (ToolError e) {
      warnings.add(e.getMessage());
    }
    validYaml = false;
    return Optional.empty();
  }

  private ObjectNode parseEach() {
    ObjectNode fields = Json.object();
    for (Written field : written) {
      fields.set(field.key(), parseAlone(field).orElseGet(() -> Json.tree(asTyped(field.value()))));
    }
    return fields;
  }

  private static Optional<JsonNode> parseAlone(Written field) {
    try {
      return Optional.ofNullable(Yaml.parse(field.lines(), field.key()).tree().get(field.key()));
    } catch (ToolError _) {
      return Optional.empty();
    }
  }

  /** The value's lines joined, less a block marker or the quotes around the whole. */
  private static String asTyped(String value) {
    String text =
        BLOCK_HEADER
            .matcher(value)
            .replaceFirst("")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .collect(joining(" "));
    boolean quoted =
        text.length() > 1
            && (text.startsWith("\"") || text.startsWith("'"))
            && text.endsWith(text.substring(0, 1));
    return quoted ? text.substring(1, text.length() - 1) : text;
  }

  private static List<Written> splitIntoFields(String header) {
    List<StringBuilder> groups = new ArrayList<>();
    header
        .lines()
        .filter(line -> !line.startsWith("#"))
        .forEach(
            line -> {
              if (KEY.matcher(line).lookingAt()) {
                groups.add(new StringBuilder());
              }
              if (!groups.isEmpty()) {
                groups.getLast().append(line).append('\n');
              }
            });
    List<Written> fields = new ArrayList<>();
    for (StringBuilder lines : groups) {
      Matcher key = KEY.matcher(lines);
      if (key.lookingAt()) {
        fields.add(
            new Written(
                key.group(1),
                lines.toString(),
                lines.substring(key.end()).replace('\u00a0', ' ').strip()));
      }
    }
    return fields;
  }
}
