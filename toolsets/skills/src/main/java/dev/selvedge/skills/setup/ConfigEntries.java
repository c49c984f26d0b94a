package dev.selvedge.skills.setup;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonEditor;
import dev.selvedge.formats.json.Toml;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.formats.yaml.YamlEditor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts Selvedge's entries into the text of a host's file, or takes them out. */
final class ConfigEntries {
  static final String NAME = "selvedge";

  private static final List<String> PROMPT_HOOKS = List.of("hooks", "UserPromptSubmit");
  private static final String GRACE = "mcp_optional_startup_grace_ms";
  private static final String OUR_GRACE = GRACE + " = 10000 # lets selvedge start";

  /** What an entry for a remote server has, and one that is started as a command must not. */
  private static final List<String> REMOTE_KEYS = List.of("url", "serverUrl", "httpUrl", "uri");

  /** A user who narrowed this list must not find it widened again. */
  private static final String ALLOWED_TOOLS = "tools";

  private ConfigEntries() {}

  /** Keeps what the user added to an entry that is there already. */
  static String addServer(String text, ServerEntryFormat form, LaunchCommand launch) {
    return switch (form.syntax()) {
      case JSON -> addToJson(text, form.path(), form.entry(launch));
      case TOML -> addToToml(text, form, launch);
      case YAML -> inLineEndsOf(text, plain -> addToYaml(plain, form.path(), form.entry(launch)));
    };
  }

  static String removeServer(String text, ServerEntryFormat form) {
    return switch (form.syntax()) {
      case JSON -> removeFromJson(text, form.path());
      case TOML -> removeFromToml(text, form.path());
      case YAML -> inLineEndsOf(text, plain -> YamlEditor.remove(plain, "It", form.path()));
    };
  }

  private static String removeFromJson(String text, List<String> path) {
    String edited = text;
    while (!at(json(edited), path).isMissingNode()) {
      edited = JsonEditor.remove(edited, path);
    }
    return edited;
  }

  private static String removeFromToml(String text, List<String> path) {
    JsonNode before = Toml.parse(text, "It");
    String edited = TomlText.removeLine(TomlText.removeTable(text, path), OUR_GRACE);
    if (!at(before, path).isMissingNode() && !at(Toml.parse(edited, "It"), path).isMissingNode()) {
      throw notATable();
    }
    return edited;
  }

  static String addHook(String text, LaunchCommand launch) {
    JsonNode groups = at(json(text), PROMPT_HOOKS);
    if (!groups.isMissingNode() && !groups.isNull() && !groups.isArray()) {
      throw ToolError.invalid("Its UserPromptSubmit hooks are not a list.");
    }
    Optional<List<String>> ours = findHook(groups, launch);
    if (ours.isPresent()) {
      List<String> command = plus(ours.get(), "command");
      boolean isCurrent = at(json(text), command).asString("").equals(launch.hook());
      return isCurrent ? text : JsonEditor.set(text, command, Json.tree(launch.hook()));
    }
    ObjectNode group = Json.object();
    group
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", launch.hook())
        .put("timeout", 5);
    return groups.isArray()
        ? JsonEditor.set(text, plus(PROMPT_HOOKS, String.valueOf(groups.size())), group)
        : JsonEditor.set(orEmptyObject(text), PROMPT_HOOKS, Json.array().add(group));
  }

  static String removeHook(String text, LaunchCommand launch) {
    Optional<List<String>> ours = findHook(at(json(text), PROMPT_HOOKS), launch);
    if (ours.isEmpty()) {
      return text;
    }
    // Whatever held nothing but our hook goes with it.
    List<String> path = ours.get();
    while (path.size() > 1 && at(json(text), path.subList(0, path.size() - 1)).size() == 1) {
      path = path.subList(0, path.size() - 1);
    }
    return removeHook(JsonEditor.remove(text, path), launch);
  }

  private static String addToJson(String text, List<String> path, ObjectNode entry) {
    JsonNode old = at(json(text), path);
    if (!old.isObject() || REMOTE_KEYS.stream().anyMatch(old::has)) {
      return JsonEditor.set(orEmptyObject(text), path, entry);
    }
    String edited = text;
    for (Map.Entry<String, JsonNode> field : changes(old, entry).properties()) {
      edited = JsonEditor.set(edited, plus(path, field.getKey()), field.getValue());
    }
    return edited;
  }

  private static String addToYaml(String text, List<String> path, ObjectNode entry) {
    JsonNode old = at(Yaml.parse(text, "It").tree(), path);
    boolean isRemote = REMOTE_KEYS.stream().anyMatch(old::has);
    String edited = isRemote ? YamlEditor.remove(text, "It", path) : text;
    for (Map.Entry<String, JsonNode> field :
        changes(isRemote ? Json.object() : old, entry).properties()) {
      edited = YamlEditor.set(edited, "It", plus(path, field.getKey()), field.getValue());
    }
    return edited;
  }

  /** Lets an edit that knows only LF work on a file that was saved with CRLF. */
  private static String inLineEndsOf(String text, UnaryOperator<String> edit) {
    String plain = text.replace("\r\n", "\n");
    String edited = edit.apply(plain);
    return edited.equals(plain) ? text : edited.replace("\n", JsonEditor.lineEnd(text));
  }

  private static String addToToml(String text, ServerEntryFormat form, LaunchCommand launch) {
    List<String> path = form.path();
    JsonNode before = Toml.parse(text, "It");
    boolean isRemote = REMOTE_KEYS.stream().anyMatch(at(before, path)::has);
    String edited = isRemote ? TomlText.removeTable(text, path) : text;
    JsonNode old = isRemote ? Json.object() : at(before, path);
    for (Map.Entry<String, JsonNode> field : changes(old, form.entry(launch)).properties()) {
      if (field.getValue().isObject() && text.contains(NAME + "." + field.getKey() + "]")) {
        for (Map.Entry<String, String> variable : launch.variables().entrySet()) {
          edited =
              TomlText.set(
                  edited,
                  plus(path, field.getKey()),
                  variable.getKey(),
                  Json.tree(variable.getValue()));
        }
      } else {
        edited = TomlText.set(edited, path, field.getKey(), field.getValue());
      }
    }
    if (!before.has(GRACE)) {
      // Codex otherwise sends the first message after a second, without the server.
      edited = OUR_GRACE + JsonEditor.lineEnd(text) + edited;
    }
    try {
      Toml.parse(edited, "It");
    } catch (ToolError _) {
      throw notATable();
    }
    return edited;
  }

  /** The wanted fields that differ, with the user's own variables and arguments kept. */
  private static ObjectNode changes(JsonNode old, ObjectNode wanted) {
    ObjectNode changes = Json.object();
    for (Map.Entry<String, JsonNode> field : wanted.properties()) {
      JsonNode present = old.path(field.getKey());
      JsonNode value = field.getValue();
      if (present instanceof ObjectNode theirs && value instanceof ObjectNode ours) {
        value = theirs.deepCopy().setAll(ours);
      } else if (present.isArray() && field.getKey().equals(ServerEntryFormat.INHERITED)) {
        value =
            Json.tree(
                Stream.concat(present.valueStream(), value.valueStream()).distinct().toList());
      } else if (present.isNumber()
          || (present.isArray() && field.getKey().equals(ALLOWED_TOOLS))
          || startsWith(present, value)) {
        value = present;
      }
      if (!value.equals(present)) {
        changes.set(field.getKey(), value);
      }
    }
    return changes;
  }

  private static boolean startsWith(JsonNode list, JsonNode start) {
    return list.isArray()
        && start.isArray()
        && IntStream.range(0, start.size()).allMatch(i -> start.get(i).equals(list.path(i)));
  }

  private static Optional<List<String>> findHook(JsonNode groups, LaunchCommand launch) {
    for (int group = 0; groups.isArray() && group < groups.size(); group++) {
      JsonNode hooks = groups.get(group).path("hooks");
      for (int hook = 0; hooks.isArray() && hook < hooks.size(); hook++) {
        if (launch.isHook(hooks.get(hook).path("command").asString(""))) {
          return Optional.of(
              plus(PROMPT_HOOKS, String.valueOf(group), "hooks", String.valueOf(hook)));
        }
      }
    }
    return Optional.empty();
  }

  /** A host's file as values, by the syntax that its name tells. */
  static JsonNode tree(Path file, String text) {
    String name = file.toString();
    if (name.endsWith(".toml")) {
      return Toml.parse(text, "It");
    }
    return name.endsWith(".yaml") ? Yaml.parse(text, "It").tree() : json(text);
  }

  /** Selvedge's entry as it stands in a host's file. */
  static JsonNode server(Path file, ServerEntryFormat form) {
    try {
      return at(tree(file, Texts.decode(Files.readAllBytes(file))), form.path());
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  static JsonNode json(String text) {
    return Json.parse(orEmptyObject(text), "It");
  }

  static String orEmptyObject(String text) {
    return text.isBlank() ? "{}\n" : text;
  }

  private static JsonNode at(JsonNode root, List<String> path) {
    JsonNode node = root;
    for (String name : path) {
      boolean isIndex = Character.isDigit(name.charAt(0));
      if (!isIndex && !node.isObject() && !node.isMissingNode() && !node.isNull()) {
        throw ToolError.invalid("The place for '" + name + "' in it is not an object.");
      }
      node = isIndex ? node.path(Integer.parseInt(name)) : node.path(name);
    }
    return node;
  }

  static List<String> plus(List<String> path, String... more) {
    return Stream.concat(path.stream(), Stream.of(more)).toList();
  }

  private static ToolError notATable() {
    return ToolError.invalid(
        "It lists its servers inline, and no table can be added to such a list."
            + " Write each as a [mcp_servers.NAME] table, then run set-up again.");
  }
}
