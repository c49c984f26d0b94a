package dev.selvedge.plugins.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one plugin remembers. It lies apart from the agent's memories and from other plugins'.
 *
 * @param holder the plugin's name, or {@code name/chat} for what it remembers of a chat
 */
public record PluginMemory(Database database, String holder) {
  private static final int MAX_KEYS_READ = 200;
  private static final int MAX_KEY = 128;
  private static final int MAX_VALUE = 4_096;
  private static final int MAX_FACTS = 10_000;

  /** These keys, with null for one that is not there; no keys means all. */
  ObjectNode read(List<String> keys) {
    if (keys.size() > MAX_KEYS_READ) {
      throw ToolError.tooLarge("At most " + MAX_KEYS_READ + " keys can be read at once.");
    }
    ObjectNode facts = Json.object();
    keys.forEach(facts::putNull);
    database.forEach(
        "SELECT name, content FROM plugin_fact WHERE plugin = ? ORDER BY name",
        row -> {
          if (keys.isEmpty() || facts.has(row.text("name"))) {
            facts.put(row.text("name"), row.text("content"));
          }
        },
        holder);
    return facts;
  }

  void write(String key, String value) {
    if (key.isEmpty()
        || key.getBytes(UTF_8).length > MAX_KEY
        || value.getBytes(UTF_8).length > MAX_VALUE) {
      throw ToolError.tooLarge(
          "A key has 1 to " + MAX_KEY + " bytes, and a value at most " + MAX_VALUE + ".");
    }
    database.change(
        sql -> {
          sql.update("DELETE FROM plugin_fact WHERE plugin = ? AND name = ?", holder, key);
          if (sql.number("SELECT count(*) FROM plugin_fact WHERE plugin = ?", holder)
              >= MAX_FACTS) {
            throw ToolError.tooLarge(
                "A plugin may keep " + Units.number(MAX_FACTS) + " facts at most.");
          }
          sql.update(
              "INSERT INTO plugin_fact (plugin, name, content) VALUES (?, ?, ?)",
              holder,
              key,
              value);
        });
  }

  static PluginMemory of(Database database, String plugin, String chat) {
    return new PluginMemory(database, chat.isEmpty() ? plugin : plugin + "/" + chat);
  }

  public static void forgetAll(Database database, String plugin) {
    database.update(
        "DELETE FROM plugin_fact WHERE plugin = ? OR substr(plugin, 1, ?) = ?",
        plugin,
        plugin.length() + 1,
        plugin + "/");
  }
}
