package dev.selvedge.mcp.client;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Spelling;
import dev.selvedge.formats.text.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** The servers of the settings, which all conversations share, and those attached to just one. */
final class Remotes implements AutoCloseable {
  static final Setting<ObjectNode> SETTING =
      new Setting<>(
          "mcp_servers",
          ObjectNode.class,
          Json.object(),
          "The MCP servers that the agent may use, by name; `selvedge mcp add` writes one");

  private final ToolsetContext context;
  private final Map<String, Remote> configured = new HashMap<>();
  private final Map<String, Map<String, Remote>> attached = new HashMap<>();

  Remotes(ToolsetContext context) {
    this.context = context;
  }

  /** A conversation's servers by name, following the settings. None is started. */
  synchronized Map<String, Remote> named(String conversation) {
    ObjectNode written = context.setting(SETTING);
    List<Remote> outdated =
        configured.values().stream()
            .filter(remote -> !remote.isWritten(written.path(remote.name())))
            .toList();
    configured.values().removeAll(outdated);
    outdated.forEach(Remote::close);
    written.forEachEntry(
        (name, entry) ->
            configured.computeIfAbsent(name, _ -> new Remote(context, name, entry, false)));
    Map<String, Remote> all = new TreeMap<>(configured);
    all.putAll(attached.getOrDefault(conversation, Map.of()));
    return all;
  }

  Remote require(String name, Call call) {
    Map<String, Remote> all = named(call.caller().conversation());
    return Optional.ofNullable(all.get(name))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no MCP server '"
                        + Texts.shorten(name, 80)
                        + "'."
                        + Spelling.suggest(name, all.keySet())
                        + (all.isEmpty()
                            ? " `selvedge mcp add` adds one."
                            : " The servers are: " + String.join(", ", all.keySet()) + ".")));
  }

  /** They start at once, in the working folder, before a model can have changed anything there. */
  synchronized void attach(String conversation, ObjectNode servers) {
    Map<String, Remote> own = attached.computeIfAbsent(conversation, _ -> new HashMap<>());
    servers.forEachEntry(
        (name, entry) -> {
          Remote remote = new Remote(context, name, entry, true);
          Optional.ofNullable(own.put(name, remote)).ifPresent(Remote::close);
          remote.warmUp();
        });
  }

  synchronized void detach(String conversation) {
    Optional.ofNullable(attached.remove(conversation))
        .ifPresent(own -> own.values().forEach(Remote::close));
  }

  @Override
  public synchronized void close() {
    List.copyOf(attached.keySet()).forEach(this::detach);
    configured.values().forEach(Remote::close);
    configured.clear();
  }
}
