package dev.selvedge.mcp.client;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.mcp.client.ServerTools.Named;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Changes one field of a server's entry: whether it is on, or its token. */
record ChangeServer(ToolsetContext context, RemoteServers remotes) {
  record Token(
      @Doc("A name from `mcp list`") String name,
      @Doc("The token, with or without the word Bearer") @Range(min = 1, max = 65_536)
          String token) {}

  List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("enable_mcp_server", Named.class, Named.class, Effect.WRITE)
            .description("Switches an MCP server on. It starts when it is next needed.")
            .traits(Trait.IDEMPOTENT)
            .command("mcp enable", "Switch an MCP server on.", "mcp enable notes")
            .text(named -> "Enabled " + named.name() + ".")
            .handler((input, call) -> choose(input, true, call)),
        Tool.forOwner("disable_mcp_server", Named.class, Named.class, Effect.WRITE)
            .description("Switches an MCP server off, and keeps its entry, secrets and sign-in.")
            .traits(Trait.IDEMPOTENT)
            .command("mcp disable", "Switch an MCP server off.", "mcp disable notes")
            .text(named -> "Disabled " + named.name() + ".")
            .handler((input, call) -> choose(input, false, call)),
        Tool.forOwner("set_mcp_token", Token.class, Named.class, Effect.WRITE)
            .description(
                "Stores the bearer token of an MCP server as a secret, which its entry then names.")
            .traits(Trait.IDEMPOTENT)
            .text(
                named ->
                    "The token of "
                        + named.name()
                        + " is kept as the secret "
                        + secretOf(named.name())
                        + ".")
            .handler(this::setToken));
  }

  private Named choose(Named input, boolean enabled, Call call) {
    ObjectNode written = writtenOf(remotes.require(input.name(), call));
    written.remove(List.of("enabled", "disabled"));
    new ServerEntries(context)
        .put(input.name(), enabled ? written : written.put("enabled", false), Map.of());
    return input;
  }

  private Named setToken(Token input, Call call) {
    RemoteServer remote = remotes.require(input.name(), call);
    ObjectNode written = writtenOf(remote);
    if (remote.entry().url() == null) {
      throw ToolError.invalid(
          input.name() + " is a program, which takes no token. Give it a key in its env.");
    }
    String token = input.token().strip().replaceFirst("(?i)^bearer +", "");
    if (!token.matches("[!-~]+")) {
      throw ToolError.invalid(
          "The token holds a space or a character that no token has. Copy it again.");
    }
    String secret = secretOf(input.name());
    written.remove(List.of("bearerToken", "bearer_token_env", "bearer_token_env_var"));
    new ServerEntries(context)
        .put(input.name(), written.put("bearer_token", "${" + secret + "}"), Map.of(secret, token));
    return new Named(input.name());
  }

  /** A copy of an entry, which must be a valid one. */
  private ObjectNode writtenOf(RemoteServer remote) {
    remote.entry();
    return new ServerEntries(context).written(remote.name()).deepCopy().asObject();
  }

  private static String secretOf(String server) {
    return ServerEntries.secretPrefix(server) + "token";
  }
}
