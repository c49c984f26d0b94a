package dev.selvedge.mcp.client;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.mcp.client.oauth.TokenStore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes and removes servers in the settings, with the secrets that were made for them. */
public record ServerEntries(ToolsetContext context) {
  /** Starts the names of the secrets that are made for a server. */
  public static String secretPrefix(String server) {
    return "mcp." + server + ".";
  }

  /** The command or address of an entry, which must be a valid one. */
  public static String targetOf(String name, ObjectNode written) {
    return ServerEntry.read(name, written).target();
  }

  public void checkVacant(String name) {
    if (context.setting(RemoteServers.SETTING).has(name)) {
      throw ToolError.conflict(
          "There is an MCP server '" + name + "' already. --force replaces it.");
    }
  }

  public void put(String name, ObjectNode written, Map<String, String> secrets) {
    ServerEntry.read(name, written);
    secrets.forEach(context.secrets()::put);
    replace(name, written);
  }

  /** The entry of a known server, unless an editor has brought that one. */
  JsonNode written(String name) {
    JsonNode written = context.setting(RemoteServers.SETTING).path(name);
    if (written.isMissingNode()) {
      throw ToolError.conflict(name + " belongs to your editor. Change or remove it there.");
    }
    return written;
  }

  void remove(String name) {
    written(name);
    replace(name, null);
    TokenStore.forget(context, name);
  }

  private void replace(String name, @Nullable ObjectNode written) {
    List<String> before =
        VariableResolver.namesIn(context.setting(RemoteServers.SETTING).path(name).toString());
    context.settingsFile().setEntry(RemoteServers.SETTING, name, written);
    List<String> needed =
        VariableResolver.namesIn(context.setting(RemoteServers.SETTING).toString());
    before.stream()
        .filter(secret -> secret.startsWith(secretPrefix(name)) && !needed.contains(secret))
        .forEach(context.secrets()::delete);
  }
}
