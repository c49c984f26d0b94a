package dev.selvedge.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.WebBrowser;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.mcp.client.LoginTools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends the person to an MCP server's sign-in page, and waits for their return. */
public final class McpLoginCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "mcp login",
          "Sign in to an MCP server in your browser.",
          McpLoginCommand::new,
          "mcp login tracker",
          "mcp login tracker --paste");

  @Parameters(index = "0", paramLabel = "NAME", description = "A name from `mcp list`")
  private String name = "";

  @Option(names = "--no-open", description = "Only print the page's address")
  private boolean printOnly;

  @Option(
      names = "--paste",
      description = "The browser is on another machine: paste the address that it ends at")
  private boolean paste;

  private final Invocation invocation;

  private McpLoginCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException {
    String page =
        ((LoginTools.Page)
                invocation.call(LoginTools.BEGIN, Json.object().put("name", name)).output())
            .url();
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
    return invocation.run(LoginTools.FINISH, new LoginTools.Finish(name, redirected));
  }
}
