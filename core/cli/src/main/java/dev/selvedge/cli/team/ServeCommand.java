package dev.selvedge.cli.team;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.server.WebServer;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.KeyTools;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Serves this home to a team. */
public final class ServeCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "serve",
          "Serve this home to a team: MCP, REST and pages.",
          ServeCommand::new,
          "serve",
          "serve --port 9000 --toolsets skills");

  record Output(String url, String mcp, String listening) {}

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "By default serve.port, which is 8737; 0 takes any free one")
  private @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "By default serve.host, which is 127.0.0.1")
  private @Nullable String host;

  @Option(names = "--toolsets", split = ",", paramLabel = "NAME", description = "Serve only these")
  private List<String> toolsets = new ArrayList<>();

  @Option(
      names = "--allow-write",
      description = "Let callers whose role permits it change things outside Selvedge")
  private boolean allowWrite;

  private final Invocation invocation;

  private ServeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    return ForegroundServer.run(
        invocation,
        new WebServer.Options(
            host, port, toolsets.stream().map(String::strip).toList(), allowWrite, false),
        this::announce);
  }

  private void announce(WebServer server) {
    String url = server.publicAddress();
    View view =
        new View()
            .line(Tone.GOOD.of("Serving "), Tone.STRONG.of(url), Tone.FAINT.of("  (Ctrl-C stops)"))
            .hint("Agents connect to", url + "/mcp");
    if (!server.isOnLoopback() && !url.startsWith("https")) {
      view.line(
          Tone.WARNING.of(
              "Other machines can connect, and keys would cross the network unencrypted. Put a TLS"
                  + " proxy in front, and set serve.public_url."));
    }
    KeyTools.All keys = (KeyTools.All) invocation.call(KeyTools.LIST, new Tool.NoInput()).output();
    if (keys.keys().stream().noneMatch(ApiKey::works)) {
      view.hint("Nobody has a key yet; make one", "selvedge key create NAME --role admin");
    }
    invocation.printer().print(new Output(url, url + "/mcp", server.address()), view);
  }
}
