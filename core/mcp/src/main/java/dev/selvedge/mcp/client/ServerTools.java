package dev.selvedge.mcp.client;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lists, tests, removes and attaches servers, for the operator. */
public record ServerTools(ToolsetContext context, RemoteServers remotes) {
  public static final String ATTACH = "attach_mcp_servers";

  record Named(@Doc("A name from `mcp list`") @Positional("NAME") String name) {}

  record Attach(
      @Doc("Servers by name, written as in the setting mcp_servers") ObjectNode servers) {}

  enum State {
    /** Not yet needed by this process. */
    IDLE,
    CONNECTED,
    FAILED,
    DISABLED,
    INVALID
  }

  record Listed(
      @Doc("The server's name") String name,
      @Doc("How it stands in this process") State state,
      @Doc("Its command or address") @Untrusted String target,
      @Doc("What is wrong") @Untrusted @Nullable String problem) {}

  record Servers(@Doc("Each server") List<Listed> servers) {}

  record Tested(
      @Doc("The server's name") String name,
      @Doc("The name and version that it gives") @Untrusted String software,
      @Doc("The version of MCP that was agreed") String protocol,
      @Doc("The tools that a model is offered") @Untrusted List<ListRemoteTools.Offered> tools) {}

  List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("list_mcp_servers", Tool.NoInput.class, Servers.class, Effect.READ)
            .description("Lists the agent's MCP servers, and starts none.")
            .command("mcp list", "List the agent's MCP servers.", "mcp list")
            .view(ServerTools::table)
            .handler((_, call) -> list(call)),
        Tool.forOwner("test_mcp_server", Named.class, Tested.class, Effect.READ)
            .description("Connects to an MCP server and lists its tools.")
            .command("mcp test", "Connect to an MCP server and list its tools.", "mcp test notes")
            .view(ServerTools::report)
            .handler((input, call) -> test(remotes.require(input.name(), call), call.progress())),
        new ServerDiagnosis(context, remotes).tool(),
        Tool.forOwner("remove_mcp_server", Named.class, Servers.class, Effect.DESTRUCTIVE)
            .description(
                "Removes an MCP server from the settings, with its sign-in and the secrets that"
                    + " were made for it.")
            .command("mcp remove", "Remove an MCP server.", "mcp remove notes")
            .view(ServerTools::table)
            .handler(this::remove),
        Tool.forOwner(ATTACH, Attach.class, Servers.class, Effect.WRITE)
            .description(
                "Gives the calling conversation more MCP servers, until it ends. Nothing is"
                    + " stored.")
            .handler(
                (input, call) -> {
                  remotes.attach(call.caller().conversation(), input.servers());
                  return list(call);
                }));
  }

  static Tested test(RemoteServer remote, Progress progress) {
    JsonNode greeting = remote.greeting(progress);
    JsonNode about = greeting.path("serverInfo");
    return new Tested(
        remote.name(),
        (about.path("name").asString("") + " " + about.path("version").asString("")).strip(),
        greeting.path("protocolVersion").asString(""),
        ListRemoteTools.ask(remote, "", progress).brief().tools());
  }

  private Servers list(Call call) {
    return new Servers(
        remotes.named(call.caller().conversation()).values().stream()
            .map(ServerTools::standing)
            .toList());
  }

  private static Listed standing(RemoteServer remote) {
    if (remote.fault().isPresent()) {
      return new Listed(remote.name(), State.INVALID, "", remote.fault().get());
    }
    String target = remote.entry().target();
    if (!remote.isEnabled() || remote.isConnected()) {
      return new Listed(
          remote.name(), remote.isEnabled() ? State.CONNECTED : State.DISABLED, target, null);
    }
    String problem = remote.lastFailure().map(ToolError::getMessage).orElse(null);
    return new Listed(remote.name(), problem == null ? State.IDLE : State.FAILED, target, problem);
  }

  private Servers remove(Named input, Call call) {
    new ServerEntries(context).remove(remotes.require(input.name(), call).name());
    return list(call);
  }

  private static View table(Servers found) {
    if (found.servers().isEmpty()) {
      return new View()
          .line("There are no MCP servers.")
          .hint("Find one", "selvedge mcp search WORDS")
          .hint("Add your own", "selvedge mcp add NAME -- COMMAND");
    }
    View view =
        new View()
            .table(
                List.of("NAME", "STATE", "TARGET"),
                found.servers(),
                server ->
                    List.of(
                        Tone.STRONG.of(server.name()),
                        (server.problem() == null ? Tone.PLAIN : Tone.BAD)
                            .of(JsonShape.nameOf(server.state())),
                        Tone.PLAIN.of(server.target())));
    found.servers().stream()
        .map(Listed::problem)
        .filter(Objects::nonNull)
        .forEach(problem -> view.line(Tone.WARNING.of(problem)));
    return view;
  }

  static View report(Tested tested) {
    return new View()
        .line(
            Tone.GOOD.of(tested.name() + " works: "),
            Tone.PLAIN.of(
                tested.software()
                    + ", MCP "
                    + tested.protocol()
                    + ", "
                    + Units.count(tested.tools().size(), "tool")
                    + "."))
        .table(
            List.of(),
            tested.tools(),
            tool -> List.of(Tone.STRONG.of(tool.name()), Tone.PLAIN.of(tool.description())));
  }
}
