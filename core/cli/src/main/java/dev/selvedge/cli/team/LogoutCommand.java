package dev.selvedge.cli.team;

import dev.selvedge.api.View;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.server.ServerSettings;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** Forgets the team server and its key. */
@Command
public record LogoutCommand(Invocation invocation) implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "auth logout",
          "Forget the team server and its key, and work locally again.",
          LogoutCommand::new,
          "auth logout");

  record Output(boolean signedOut, @Nullable String server) {}

  @Override
  public Integer call() {
    Optional<String> address = new TeamServerConfig(invocation.core()).address();
    address.ifPresent(
        server -> {
          invocation.core().secrets().delete(TeamServerConfig.secretFor(server));
          invocation.core().settings().set(ServerSettings.TEAM_SERVER, "");
        });
    invocation
        .printer()
        .print(
            new Output(address.isPresent(), address.orElse(null)),
            new View()
                .line(
                    address
                        .map(
                            server ->
                                "Signed out of "
                                    + server
                                    + ". The key itself works until it is revoked.")
                        .orElse("You were not signed in to a server.")));
    return 0;
  }
}
