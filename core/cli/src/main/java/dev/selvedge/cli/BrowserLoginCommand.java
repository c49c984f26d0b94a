package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.cli.terminal.WebBrowser;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.gateway.manage.SignIn;
import dev.selvedge.mcp.client.LoginTools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends the person to the sign-in page of an MCP server or an API, and waits for their return. */
public final class BrowserLoginCommand implements Callable<Integer> {
  public static final CustomCommand MCP =
      CustomCommand.of(
          "mcp login",
          "Sign in to an MCP server in your browser.",
          invocation -> new BrowserLoginCommand(invocation, LoginTools.BEGIN, LoginTools.FINISH),
          "mcp login tracker",
          "mcp login tracker --paste");
  public static final CustomCommand API =
      CustomCommand.of(
          "api login",
          "Sign in to an API in your browser.",
          invocation -> new BrowserLoginCommand(invocation, SignIn.BEGIN, SignIn.FINISH),
          "api login gitea",
          "api login gitea --paste");

  @Parameters(index = "0", paramLabel = "NAME", description = "The name that it was added under")
  private String name = "";

  @Option(names = "--no-open", description = "Only print the page's address")
  private boolean printOnly;

  @Option(
      names = "--paste",
      description = "The browser is on another machine: paste the address that it ends at")
  private boolean paste;

  private final Invocation invocation;

  private final String begin;
  private final String finish;

  private BrowserLoginCommand(Invocation invocation, String begin, String finish) {
    this.begin = begin;
    this.finish = finish;
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    String page =
        Json.tree(invocation.call(begin, Json.object().put("name", name)).output())
            .path("url")
            .asString();
    PrintStream err = invocation.terminal().err();
    err.println("Sign in at this page:\n\n" + ControlCodes.oneLine(page) + "\n");
    String redirected = null;
    if (paste) {
      err.println(
          "The browser then fails to open a page on 127.0.0.1. Paste that page's address here:");
      redirected =
          requireNonNullElse(
              new BufferedReader(new InputStreamReader(invocation.terminal().in(), UTF_8))
                  .readLine(),
              "");
    } else if (!printOnly && !invocation.options().nonInteractive()) {
      WebBrowser.open(invocation.core().environment(), page);
    }
    return invocation.run(finish, Json.object().put("name", name).put("redirected", redirected));
  }
}
