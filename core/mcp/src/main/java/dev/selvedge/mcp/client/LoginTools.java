package dev.selvedge.mcp.client;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.mcp.client.oauth.AuthorizationCodeFlow;
import dev.selvedge.mcp.client.oauth.TokenStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Signs in to a server in two steps, between which the person visits its page. */
public final class LoginTools {
  public static final String BEGIN = "begin_mcp_login";
  public static final String FINISH = "finish_mcp_login";

  /** Where the person signs in. */
  public record Page(@Doc("The page to open in a browser") String url) {}

  /** The second step's input. */
  public record Finish(
      @Doc("A name from `mcp list`") String name,
      @Doc("The address that the browser ended at, where it cannot reach this machine")
          @Nullable String redirected) {}

  private final ToolsetContext context;
  private final RemoteServers remotes;
  private final Map<String, AuthorizationCodeFlow> begun = new ConcurrentHashMap<>();

  LoginTools(ToolsetContext context, RemoteServers remotes) {
    this.context = context;
    this.remotes = remotes;
  }

  List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner(BEGIN, ServerTools.Named.class, Page.class, Effect.WRITE)
            .description(
                "Begins an OAuth sign-in to an MCP server, and listens on loopback for the"
                    + " browser's return.")
            .handler(this::begin),
        Tool.forOwner(FINISH, Finish.class, ServerTools.Tested.class, Effect.WRITE)
            .description(
                "Waits up to five minutes for the sign-in that this process began, stores its"
                    + " tokens and tests the server.")
            .view(ServerTools::report)
            .handler(this::finish),
        Tool.forOwner(
                "logout_mcp_server", ServerTools.Named.class, ServerTools.Named.class, Effect.WRITE)
            .description("Deletes the tokens of an MCP server's sign-in from this home.")
            .command("mcp logout", "Forget the sign-in to an MCP server.", "mcp logout tracker")
            .text(named -> "This home holds no sign-in to " + named.name() + " now.")
            .handler(
                (input, call) -> {
                  remotes.require(input.name(), call).disconnect();
                  TokenStore.forget(context, input.name());
                  return input;
                }));
  }

  private Page begin(ServerTools.Named input, Call call) {
    RemoteServer remote = remotes.require(input.name(), call);
    Optional.ofNullable(begun.remove(input.name())).ifPresent(AuthorizationCodeFlow::close);
    AuthorizationCodeFlow login = remote.endpoint().signIn().begin();
    begun.put(input.name(), login);
    return new Page(login.page());
  }

  private ServerTools.Tested finish(Finish input, Call call) {
    RemoteServer remote = remotes.require(input.name(), call);
    try (AuthorizationCodeFlow login =
        Optional.ofNullable(begun.remove(input.name()))
            .orElseThrow(
                () ->
                    ToolError.conflict(
                        "No sign-in has begun. Run `selvedge mcp login " + input.name() + "`."))) {
      login.finish(input.redirected(), call.progress());
    }
    remote.disconnect();
    return ServerTools.test(remote, call.progress());
  }
}
