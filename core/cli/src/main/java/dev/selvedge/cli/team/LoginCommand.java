package dev.selvedge.cli.team;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.server.ServerSettings;
import dev.selvedge.server.access.CallerTools;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Checks a key against a server, and makes this home its thin client. */
public final class LoginCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "auth login",
          "Sign in to a team server. The key is asked for, piped in, or taken from SELVEDGE_KEY.",
          LoginCommand::new,
          "auth login https://selvedge.example.com",
          "auth login https://selvedge.example.com < key.txt");

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "URL",
      description = "The server's address; by default that of --server")
  private @Nullable String url;

  @Option(
      names = {"--key", "--api-key"},
      paramLabel = "KEY",
      description = "The key, which other users of this machine can then see; - is standard input")
  private @Nullable String key;

  private final Invocation invocation;

  private LoginCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    TeamServerConfig remote = new TeamServerConfig(invocation.core());
    String address =
        Optional.ofNullable(url)
            .map(remote::addressIn)
            .or(remote::address)
            .orElseThrow(
                () ->
                    new ToolError(
                        ErrorCode.USAGE,
                        "Name the server: selvedge auth login https://selvedge.example.com"));
    String secret =
        ("-".equals(key)
                ? invocation.readStandardInput()
                : Optional.ofNullable(key).or(remote::givenKey).orElseGet(this::ask))
            .strip();
    if (secret.isEmpty()) {
      throw new ToolError(
          ErrorCode.USAGE,
          "No key was given. Pipe it in, or set " + TeamServerConfig.KEY_VARIABLE + ".");
    }
    CallerTools.Self self =
        remote
            .client(address, Optional.of(secret))
            .call(CallerTools.WHOAMI, new Tool.NoInput(), CallerTools.Self.class);
    invocation.core().secrets().put(TeamServerConfig.secretFor(address), secret);
    invocation.core().settings().set(ServerSettings.TEAM_SERVER, address);
    invocation
        .printer()
        .print(
            self,
            new View()
                .line(
                    Tone.GOOD.of("Signed in "),
                    Tone.PLAIN.of(
                        "to " + address + " as " + self.name() + " (" + self.role().label() + ")."))
                .line("Commands and `selvedge mcp` now use that server."));
    return 0;
  }

  private String ask() {
    if (!invocation.terminal().attached().contains(Terminal.Channel.IN)) {
      return invocation.readStandardInput();
    }
    return invocation.askUnseen("Key").orElse("");
  }
}
