package dev.selvedge.server.http;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.runtime.admin.CoreToolset;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import dev.selvedge.server.ServerToolset;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.TemporaryTokens;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes the Dispatcher's caller of a request. Only the owner, on the pages of their personal
 * server, is local.
 *
 * @param served the toolsets that the operator chose; empty for all, or for a model all that are
 *     set up
 */
public record CallerFactory(
    ToolRegistry registry,
    List<String> served,
    boolean allowWrite,
    boolean personal,
    boolean auditsAddresses) {
  /** Names a thin client's conversation, within which "the last search" has a meaning. */
  public static final String CONNECTION_HEADER = "Selvedge-Connection";

  /** No toolset has this name, and an empty list would mean all of them. */
  private static final List<String> NOTHING = List.of("none");

  public Caller of(Exchange exchange, Surface surface) {
    Identity identity = exchange.identity().orElseThrow();
    String connection =
        exchange
            .header("Mcp-Session-Id")
            .or(() -> exchange.header(CONNECTION_HEADER))
            .map(id -> Sha256.of(id).substring(0, 16))
            .or(() -> exchange.session().map(TemporaryTokens.Grant::family))
            .orElse("http");
    return new Caller(
        identity.caller(),
        identity.role(),
        surface,
        connection,
        personal && surface == Surface.PAGE && identity.equals(Identity.OWNER),
        allowWrite,
        toolsets(identity, surface),
        identity.name(),
        auditsAddresses && exchange.client != null ? exchange.client.getHostAddress() : null);
  }

  public List<String> toolsets(Identity identity, Surface surface) {
    Stream<String> offered =
        served.isEmpty() && surface != Surface.MCP
            ? registry.toolsets().keySet().stream()
            : Stream.concat(
                    registry.chooseToolsets(served).stream(),
                    Stream.of(ServerToolset.NAME, CoreToolset.NAME))
                .distinct();
    List<String> allowed =
        offered
            .filter(name -> identity.toolsets().isEmpty() || identity.toolsets().contains(name))
            .toList();
    return allowed.isEmpty() ? NOTHING : allowed;
  }
}
