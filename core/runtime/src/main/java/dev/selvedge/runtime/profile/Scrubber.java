package dev.selvedge.runtime.profile;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Variables;
import dev.selvedge.formats.yaml.YamlEditor;
import dev.selvedge.runtime.db.Engines;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes the secrets out of a persona, by name, by shape and by known value, and notes where. */
final class Scrubber {
  /** A value that only refers to a secret, such as <code>Bearer ${TOKEN}</code>. */
  private static final Pattern REFERENCE = Pattern.compile("(\\w+ )?\\$\\{(env:)?[\\w.-]+}");

  /** Whatever these hold is handed to another program, so any of it may be a key. */
  private static final Set<String> HANDED_ON =
      Set.of("env", "environment", "headers", "http_headers");

  private final List<String> known;
  private final List<String> withheld = new ArrayList<>();

  Scrubber(List<String> known) {
    this.known = known;
  }

  List<String> withheld() {
    return List.copyOf(withheld);
  }

  /** The settings are written anew, since a comment can hold an old key. */
  Persona scrub(Persona persona) {
    SortedMap<String, String> files = new TreeMap<>();
    persona
        .files()
        .forEach(
            (name, text) ->
                files.put(
                    name,
                    name.equals(Persona.SETTINGS)
                        ? YamlEditor.write(mapping(persona.settings(), "", false))
                        : text(text, name)));
    return new Persona(files);
  }

  private ObjectNode mapping(JsonNode written, String prefix, boolean allSecret) {
    ObjectNode kept = Json.object();
    written.forEachEntry(
        (key, value) -> {
          String path = prefix + key;
          boolean secret =
              allSecret || Variables.namesASecret(key) || path.equals(Engines.URL.key());
          if (value.isObject()) {
            kept.set(key, mapping(value, path + ".", secret || HANDED_ON.contains(key)));
          } else if (secret
              && !value.isNull()
              && !value.isBoolean()
              && !REFERENCE.matcher(value.asString("")).matches()) {
            withheld.add(path);
          } else {
            kept.set(key, value(value, path));
          }
        });
    return kept;
  }

  private JsonNode value(JsonNode value, String path) {
    if (!value.isArray()) {
      return value.isObject()
          ? mapping(value, path + ".", false)
          : value.isString() ? Json.tree(text(value.asString(), path)) : value;
    }
    ArrayNode kept = Json.array();
    for (int i = 0; i < value.size(); i++) {
      String before = i == 0 ? "" : value.path(i - 1).asString("");
      if (before.startsWith("-")
          && !before.contains("=")
          && Variables.namesASecret(before)
          && !REFERENCE.matcher(value.path(i).asString("")).matches()) {
        withheld.add(path + "[" + i + "]");
        kept.add(Credentials.PLACEHOLDER);
      } else {
        kept.add(value(value.path(i), path + "[" + i + "]"));
      }
    }
    return kept;
  }

  private String text(String text, String place) {
    String clean =
        Credentials.redact(Credentials.hide(text, known))
            .replaceAll("(?i)([?&]key=)(?!\\$\\{)[^&\\s]++", "$1" + Credentials.PLACEHOLDER);
    if (!clean.equals(text)) {
      withheld.add(place);
    }
    return clean;
  }
}
