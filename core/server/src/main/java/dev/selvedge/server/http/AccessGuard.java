package dev.selvedge.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.runtime.dispatch.Quotas;
import dev.selvedge.server.ServerSettings;
import dev.selvedge.server.access.Authenticator;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.Endpoint.Style;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Optional;

/** Identifies a request's caller, and holds them to the endpoint's audience and to their rate. */
public record AccessGuard(Authenticator authenticator, Quotas quotas, boolean openCatalog) {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  public boolean admits(Identity identity, Audience audience) {
    return switch (audience) {
      case ANYONE -> true;
      case CATALOG -> openCatalog || !identity.isAnonymous();
      case READER -> !identity.isAnonymous();
      case OPERATOR -> identity.role().includes(Role.OPERATOR);
      case ADMIN -> identity.role().includes(Role.ADMIN);
    };
  }

  void check(Exchange exchange, Endpoint endpoint, InetAddress client) {
    exchange.identity = authenticator.anonymous(client);
    Identity identity = identify(exchange, endpoint).orElse(exchange.identity);
    exchange.identity = identity;
    if (!admits(identity, endpoint.audience())) {
      throw identity.isAnonymous()
          ? new ToolError(
              ErrorCode.UNAUTHENTICATED,
              "This needs a key, sent as `Authorization: Bearer KEY`. Ask the server's operator for"
                  + " one.")
          : ToolError.forbidden(
              "This needs more than the "
                  + identity.role().label()
                  + " role, which is what you are signed in with.");
    }
    boolean posts = endpoint.method().equals("POST");
    boolean open = endpoint.audience() == Audience.ANYONE;
    if (posts
        && !open
        && exchange.session != null
        && !MessageDigest.isEqual(
            exchange.proof().getBytes(UTF_8),
            exchange.parameter(Exchange.PROOF_FIELD).getBytes(UTF_8))) {
      throw ToolError.forbidden(
          "This form is out of date, or came from another site. Reload its page and send it"
              + " again.");
    }
    quotas.take(
        identity.caller(),
        identity.isAnonymous() ? ServerSettings.ANONYMOUS_RATE : ServerSettings.RATE,
        MINUTE);
  }

  /** Holds a caller without a key to the lower rate for requests that store what they send. */
  public void countPost(Identity identity) {
    if (identity.isAnonymous()) {
      quotas.take(identity.caller(), ServerSettings.ANONYMOUS_POSTS, MINUTE);
    }
  }

  private Optional<Identity> identify(Exchange exchange, Endpoint endpoint) {
    Optional<String> sent = exchange.bearerToken();
    if (sent.isPresent()) {
      try {
        return Optional.of(authenticator.ofBearer(sent.get(), endpoint.style() == Style.MCP));
      } catch (ToolError e) {
        // Someone whose key has failed can still sign in, or report that it has.
        if (endpoint.audience() != Audience.ANYONE) {
          throw e;
        }
      }
    }
    if (endpoint.style() == Style.PAGE || endpoint.style() == Style.DATA) {
      exchange.session = exchange.cookie().flatMap(authenticator::ofSession).orElse(null);
    }
    return exchange.session().map(session -> session.identity());
  }
}
