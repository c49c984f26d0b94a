package dev.selvedge.cli.config;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Json;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/**
 * Stores a secret that is typed unseen or piped in, so that it stays out of the shell's history.
 */
public final class SetSecretCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "secret set",
          "Store a secret, typed at a prompt or piped in.",
          SetSecretCommand::new,
          "secret set gitea-token",
          "secret set tls-key < key.pem");

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The name by which it will be referred to")
  private String name = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "VALUE",
      description = "The secret; other users of this machine can see arguments")
  private @Nullable String argument;

  private final Invocation invocation;

  private SetSecretCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {

    return invocation.run(
        "set_secret",
        Json.object()
            .put("name", name)
            .put("value", argument == null || argument.equals("-") ? read() : argument));
  }

  private String read() {
    if (!invocation.terminal().attached().contains(Terminal.Channel.IN)) {
      return invocation.readStandardInput().replaceFirst("\n\\z", "");
    }
    return invocation
        .askUnseen("Value of " + name)
        .orElseThrow(
            () ->
                new ToolError(ErrorCode.USAGE, "The value cannot be asked for here. Pipe it in."));
  }
}
