package dev.selvedge.runtime.profile;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.formats.yaml.YamlEditor;
import dev.selvedge.runtime.db.DatabaseEngines;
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
final class SecretScrubber {
  /** A value that only refers to a secret, such as <code>Bearer ${TOKEN}</code>. */
  private static final Pattern REFERENCE = Pattern.compile("(\\w+ )?\\$\\{(env:)?[\\w.-]+}");

  /** Whatever these hold is handed to another program, so any of it may be a key. */
  private static final Set<String> HANDED_ON =
      Set.of("env", "environment", "headers", "http_headers");

  private final List<String> known;
  private final List<String> withheld = new ArrayList<>();

  SecretScrubber(List<String> known) {
    this.known = known;
  }

  List<String> withheld() {
    return List.copyOf(withheld);
  }

  /** The settings are written anew, since a comment can hold an old key. */
  ProfileFiles scrub(ProfileFiles persona) {
    SortedMap<String, String> files = new TreeMap<>();
    persona
        .files()
        .forEach(
            (name, text) ->
                files.put(
                    name,
                    name.equals(ProfileFiles.SETTINGS)
                        ? YamlEditor.write(mapping(persona.settings(), "", false))
                        : text(text, name)));
    return new ProfileFiles(files);
  }

  private ObjectNode mapping(JsonNode written, String prefix, boolean allSecret) {
    ObjectNode kept = Json.object();
    written.forEachEntry(
        (key, value) -> {
          String path = prefix + key;
          boolean secret =
              allSecret
                  || EnvironmentAllowlist.namesASecret(key)
                  || path.equals(DatabaseEngines.URL.key());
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
          && EnvironmentAllowlist.namesASecret(before)
          && !REFERENCE.matcher(value.path(i).asString("")).matches()) {
        withheld.add(path + "[" + i + "]");
        kept.add(CredentialRedactor.PLACEHOLDER);
      } else {
        kept.add(value(value.path(i), path + "[" + i + "]"));
      }
    }
    return kept;
  }

  private String text(String text, String place) {
    String clean =
        CredentialRedactor.redact(CredentialRedactor.hide(text, known))
            .replaceAll("(?i)([?&]key=)(?!\\$\\{)[^&\\s]++", "$1" + CredentialRedactor.PLACEHOLDER);
    if (!clean.equals(text)) {
      withheld.add(place);
    }
    return clean;
  }
}
