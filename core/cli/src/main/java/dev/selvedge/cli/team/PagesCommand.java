package dev.selvedge.cli.team;

import dev.selvedge.api.Caller;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.WebBrowser;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.WebServer;
import dev.selvedge.server.access.CallerTools;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** Opens the pages in a browser, starting a server for them where there is none. */
public final class PagesCommand implements Callable<Integer> {
  private static final String YOUR_PAGE = "/you";

  public static final CustomCommand UI =
      CustomCommand.of(
          "ui",
          "Open this home's pages in your browser: search, activity and the dashboard.",
          invocation -> new PagesCommand(invocation, "/"),
          "ui",
          "ui --print --port 8737");
  public static final CustomCommand YOU =
      CustomCommand.of(
          "you",
          "Open the page of your last seven days.",
          invocation -> new PagesCommand(invocation, YOUR_PAGE),
          "you",
          "you --print");

  record Output(String url) {}

  @Option(
      names = {"--print", "--no-open"},
      description = "Only print the link")
  private boolean printOnly;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, if a server has to be started; by default any free one")
  private int port;

  private final Invocation invocation;
  private final String path;

  private PagesCommand(Invocation invocation, String path) {
    this.invocation = invocation;
    this.path = path;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (path.equals(YOUR_PAGE)) {
      Result linked =
          invocation
              .core()
              .dispatcher()
              .call(Caller.owner(), CallerTools.LINK, Json.tree(new CallerTools.Destination(path)));
      if (linked instanceof Result.Success success) {
        open(((CallerTools.Link) success.output()).url(), "");
        return 0;
      }
      if (linked instanceof Result.Failure failure
          && new TeamServerConfig(invocation.core()).address().isPresent()) {
        return invocation.printer().fail(failure.document());
      }
    }
    return ForegroundServer.run(
        invocation,
        new WebServer.Options("127.0.0.1", port, List.of(), true, true),
        server -> open(server.ownerLink(path), " Ctrl-C closes the pages."));
  }

  private void open(String url, String afterwards) {
    invocation
        .printer()
        .print(
            new Output(url),
            new View()
                .verbatim(url)
                .line(
                    Tone.FAINT.of(
                        "The link signs one browser in, within ten minutes." + afterwards)));
    if (!printOnly && invocation.canAsk()) {
      WebBrowser.open(invocation.core().environment(), url);
    }
  }
}
