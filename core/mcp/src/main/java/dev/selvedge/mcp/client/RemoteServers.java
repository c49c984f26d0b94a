package dev.selvedge.mcp.client;

import dev.selvedge.api.Call;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** The servers of the settings, which all conversations share, and those attached to just one. */
final class RemoteServers implements AutoCloseable {
  static final Setting<ObjectNode> SETTING =
      new Setting<>(
          "mcp_servers",
          ObjectNode.class,
          Json.object(),
          "The MCP servers that the agent may use, by name; `selvedge mcp add` writes one");

  private final ToolsetContext context;
  private final Map<String, RemoteServer> configured = new HashMap<>();
  private final Map<String, Map<String, RemoteServer>> attached = new HashMap<>();

  RemoteServers(ToolsetContext context) {
    this.context = context;
  }

  /** A conversation's servers by name, following the settings. None is started. */
  synchronized Map<String, RemoteServer> named(String conversation) {
    ObjectNode written = context.setting(SETTING);
    List<RemoteServer> outdated =
        configured.values().stream()
            .filter(remote -> !remote.isWritten(written.path(remote.name())))
            .toList();
    configured.values().removeAll(outdated);
    outdated.forEach(RemoteServer::close);
    written.forEachEntry(
        (name, entry) ->
            configured.computeIfAbsent(name, _ -> new RemoteServer(context, name, entry, false)));
    Map<String, RemoteServer> all = new TreeMap<>(configured);
    all.putAll(attached.getOrDefault(conversation, Map.of()));
    return all;
  }

  synchronized boolean hasAny() {
    return !attached.isEmpty() || !context.setting(SETTING).isEmpty();
  }

  RemoteServer require(String name, Call call) {
    Map<String, RemoteServer> all = named(call.caller().conversation());
    return Optional.ofNullable(all.get(name))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no MCP server '"
                        + Texts.shorten(name, 80)
                        + "'."
                        + DidYouMean.suggest(name, all.keySet())
                        + (all.isEmpty()
                            ? " `selvedge mcp add` adds one."
                            : " The servers are: " + String.join(", ", all.keySet()) + ".")));
  }

  /** They start at once, in the working folder, before a model can have changed anything there. */
  synchronized void attach(String conversation, ObjectNode servers) {
    Map<String, RemoteServer> own = attached.computeIfAbsent(conversation, _ -> new HashMap<>());
    servers.forEachEntry(
        (name, entry) -> {
          RemoteServer remote = new RemoteServer(context, name, entry, true);
          Optional.ofNullable(own.put(name, remote)).ifPresent(RemoteServer::close);
          remote.warmUp();
        });
  }

  synchronized void detach(String conversation) {
    Optional.ofNullable(attached.remove(conversation))
        .ifPresent(own -> own.values().forEach(RemoteServer::close));
  }

  @Override
  public synchronized void close() {
    List.copyOf(attached.keySet()).forEach(this::detach);
    configured.values().forEach(RemoteServer::close);
    configured.clear();
  }
}
