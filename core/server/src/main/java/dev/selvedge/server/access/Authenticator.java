package dev.selvedge.server.access;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.file.Sha256;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells from a credential who is calling. */
public final class Authenticator {
  private record Salt(LocalDate day, String value) {}

  private final ApiKeyStore keys;
  private final TemporaryTokens grants;
  private final ExpiringValueStore shared;
  private final Clock clock;
  private final Optional<OidcVerifier> oidc;
  private volatile @Nullable Salt salt;

  public Authenticator(Database database, Clock clock, Optional<OidcVerifier> oidc) {
    this.keys = new ApiKeyStore(database, clock);
    this.grants = new TemporaryTokens(database, clock);
    this.shared = new ExpiringValueStore(database, clock);
    this.clock = clock;
    this.oidc = oidc;
  }

  /** Our OAuth tokens are given for MCP, and count for nothing anywhere else. */
  public Identity ofBearer(String token, boolean forMcp) {
    if (oidc.isPresent() && token.startsWith("eyJ")) {
      return oidc.get()
          .verify(token)
          .orElseThrow(
              () ->
                  refused(
                      "The token is expired, or was not issued for this server. Sign in again."));
    }
    Optional<TemporaryTokens.Grant> access =
        forMcp ? grants.find(TemporaryTokens.Kind.ACCESS, token) : Optional.empty();
    return access.map(TemporaryTokens.Grant::identity).orElseGet(() -> ofKey(token));
  }

  public Identity ofKey(String secret) {
    ApiKey key =
        keys.present(secret)
            .orElseThrow(
                () ->
                    refused(
                        "This server does not know that key or token. Check that all of it was"
                            + " copied, or ask the operator for a new one."));
    return switch (key.status()) {
      case ACTIVE -> key.identity();
      case EXPIRED ->
          throw refused(
              "The key expired at " + key.expiresAt() + ". Ask the operator for a new one.");
      case REVOKED -> throw refused("The key has been revoked. Ask the operator for a new one.");
    };
  }

  public Optional<TemporaryTokens.Grant> ofSession(String cookie) {
    return grants.find(TemporaryTokens.Kind.SESSION, cookie);
  }

  /**
   * Names a caller by their address (for IPv6, its network) and a secret that is thrown away after
   * the day, so that limits hold while nothing stored leads back to the address.
   */
  public Identity anonymous(InetAddress address) {
    LocalDate today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC);
    Salt known = salt;
    if (known == null || !known.day().equals(today)) {
      known =
          new Salt(
              today,
              shared.secret(
                  "salt " + today,
                  Duration.between(
                      clock.instant(), today.plusDays(1).atStartOfDay(ZoneOffset.UTC))));
      salt = known;
    }
    byte[] bytes = address.getAddress();
    String name =
        Sha256.of(HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 8)) + known.value())
            .substring(0, 16);
    return new Identity(Caller.ANONYMOUS + name, "Guest", Role.READER, List.of());
  }

  private static ToolError refused(String message) {
    return new ToolError(ErrorCode.UNAUTHENTICATED, message);
  }
}
