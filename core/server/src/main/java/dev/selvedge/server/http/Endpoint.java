package dev.selvedge.server.http;

import dev.selvedge.api.web.Route.Audience;
import java.util.function.Consumer;

/**
 * One method at one path, with all that the request pipeline must know to guard it.
 *
 * @param path with <code>{name}</code> for a segment and <code>{+name}</code> for several
 */
public record Endpoint(
    String method, String path, Style style, Audience audience, Consumer<Exchange> handler) {
  /** How requests prove who they are, and how failures are told. */
  public enum Style {
    /** Answers everyone alike at no cost, so it is neither counted nor queued. */
    FREE,
    /** A bearer token; failures in JSON. */
    API,
    /** As {@code API}, and the server's own OAuth tokens count too. */
    MCP,
    /** As {@code API}, and a browser's session counts too. */
    DATA,
    /** A session or a bearer token; failures as pages. */
    PAGE
  }
}
