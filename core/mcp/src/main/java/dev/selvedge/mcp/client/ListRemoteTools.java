package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Shows a model what the servers offer. */
record ListRemoteTools(RemoteServers remotes) {
  /** How long the other servers' tools are held back for a slow one. */
  private static final Duration FOR_THE_SLOWEST = Duration.ofSeconds(10);

  private static final int ROOM_FOR_SCHEMAS = 24_000;

  record Input(
      @Doc("Only this server") @Nullable String server,
      @Doc("Only tools whose name or description has one of these words") @Nullable String query) {}

  record Offered(
      @Doc("Its name, for mcp_call_tool") String name,
      @Doc("What the server says that it does") String description,
      @Doc("The JSON Schema of its arguments; left out of a long list")
          @Nullable JsonNode inputSchema) {}

  record Server(
      @Doc("The server's name") String name,
      @Doc("What it tells its clients") @Untrusted String instructions,
      @Doc("Its tools") @Untrusted List<Offered> tools,
      @Doc("Why its tools are missing") @Untrusted @Nullable String problem) {
    Server brief() {
      return new Server(
          name,
          instructions,
          tools.stream()
              .map(
                  tool ->
                      new Offered(
                          tool.name(),
                          Texts.shorten(ControlCodes.oneLine(tool.description()), 120),
                          null))
              .toList(),
          problem);
    }
  }

  record Output(@Doc("Each server that is enabled") List<Server> servers) {}

  Tool<Input, Output> tool() {
    return Tool.named("mcp_list_tools", Input.class, Output.class)
        .description("Lists the tools of the user's MCP servers, with their arguments.")
        .effect(Effect.READ)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD, Trait.ALWAYS_LOADED)
        .offeredWhen(remotes::hasAny)
        .text(ListRemoteTools::say)
        .handler(this::list);
  }

  private Output list(Input input, Call call) {
    String query = requireNonNullElse(input.query(), "").strip().toLowerCase(Locale.ROOT);
    List<Server> servers =
        input.server() == null || input.server().isBlank()
            ? askAll(query, call)
            : List.of(ask(remotes.require(input.server(), call), query, call.progress()));
    boolean fits =
        servers.stream().mapToInt(server -> server.tools().size()).sum() == 1
            || Json.compact(servers).length() <= ROOM_FOR_SCHEMAS;
    return new Output(fits ? servers : servers.stream().map(Server::brief).toList());
  }

  private List<Server> askAll(String query, Call call) {
    List<RemoteServer> enabled =
        remotes.named(call.caller().conversation()).values().stream()
            .filter(RemoteServer::isEnabled)
            .toList();
    Map<String, CompletableFuture<Server>> answers = new LinkedHashMap<>();
    for (RemoteServer remote : enabled) {
      answers.put(
          remote.name(),
          CompletableFuture.supplyAsync(
              () -> askOrExplain(remote, query, call.progress()), Thread::startVirtualThread));
    }
    long start = System.nanoTime();
    while (!answers.values().stream().allMatch(Future::isDone)
        && (enabled.size() == 1 || System.nanoTime() - start < FOR_THE_SLOWEST.toNanos())) {
      call.progress().pause("Asking the servers", Duration.ofMillis(10));
    }
    call.progress().checkCancelled();
    return answers.entrySet().stream()
        .map(
            each ->
                each.getValue()
                    .getNow(
                        missing(
                            each.getKey(),
                            "It has not answered yet. Ask for it by name to wait longer.")))
        .toList();
  }

  private static Server askOrExplain(RemoteServer remote, String query, Progress progress) {
    try {
      return ask(remote, query, progress);
    } catch (ToolError e) {
      return missing(remote.name(), e.getMessage());
    }
  }

  private static Server missing(String name, String problem) {
    return new Server(name, "", List.of(), problem);
  }

  static Server ask(RemoteServer remote, String query, Progress progress) {
    List<Offered> all =
        remote.tools(progress).stream()
            .map(
                tool ->
                    new Offered(
                        tool.path("name").asString(""),
                        tool.path("description").asString(""),
                        tool.get("inputSchema")))
            .toList();
    List<Offered> exact = all.stream().filter(tool -> tool.name().equalsIgnoreCase(query)).toList();
    return new Server(
        remote.name(),
        Texts.shorten(remote.greeting(progress).path("instructions").asString(""), 2_000),
        exact.isEmpty() ? all.stream().filter(tool -> mentions(tool, query)).toList() : exact,
        null);
  }

  private static boolean mentions(Offered tool, String query) {
    String text = (tool.name() + " " + tool.description()).toLowerCase(Locale.ROOT);
    return Stream.of(query.split("[\\s,]+", -1)).anyMatch(text::contains);
  }

  private static String say(Output output) {
    if (output.servers().isEmpty()) {
      return "There are no MCP servers. The user can add one with `selvedge mcp add`.";
    }
    List<String> lines = new ArrayList<>();
    if (output.servers().stream()
        .flatMap(server -> server.tools().stream())
        .anyMatch(tool -> tool.inputSchema() == null)) {
      lines.add(
          "This list is long, so arguments are left out. Give a tool's name as query to see them.");
    }
    for (Server server : output.servers()) {
      lines.add(
          "## "
              + server.name()
              + ": "
              + requireNonNullElse(server.problem(), Units.count(server.tools().size(), "tool")));
      if (!server.instructions().isBlank()) {
        lines.add(server.instructions());
      }
      for (Offered tool : server.tools()) {
        lines.add("- " + tool.name() + ": " + tool.description());
        if (tool.inputSchema() != null) {
          lines.add("  " + Json.compact(tool.inputSchema()));
        }
      }
    }
    return String.join("\n", lines);
  }
}
