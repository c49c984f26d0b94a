package dev.selvedge.server.access;

import dev.selvedge.api.db.Database;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The secrets that stand in for a key for a while. Each works only as long as that key does. */
public record TemporaryTokens(Database database, Clock clock) {
  /** What a secret is for, which decides how long it lasts. */
  public enum Kind {
    LINK,
    SESSION,
    CODE,
    ACCESS,
    REFRESH;

    public Duration life() {
      return switch (this) {
        case LINK, CODE -> Duration.ofMinutes(10);
        case ACCESS -> Duration.ofHours(1);
        case SESSION -> Duration.ofDays(30);
        case REFRESH -> Duration.ofDays(90);
      };
    }
  }

  /**
   * What a secret grants.
   *
   * @param family shared by all that descends from one sign-in, so that it can be ended together
   * @param destination where a link leads, or the redirect URI that a code was sent to
   * @param challenge a code's PKCE challenge
   */
  public record Grant(
      Identity identity,
      String family,
      @Nullable String client,
      @Nullable String destination,
      @Nullable String challenge) {
    public static Grant to(Identity identity, @Nullable String destination) {
      return new Grant(identity, TokenGenerator.name(""), null, destination, null);
    }
  }

  private record Stored(Grant grant, boolean spent) {}

  public String issue(Kind kind, Grant grant) {
    return issue(kind, grant, kind.life());
  }

  public String issue(Kind kind, Grant grant, Duration life) {
    String secret = TokenGenerator.next();
    database.update(
        "INSERT INTO server_grant (sha256, kind, caller, family, terms, expires_at, spent) VALUES"
            + " (?, ?, ?, ?, ?, ?, 0)",
        Sha256.of(secret),
        kind,
        grant.identity().caller(),
        grant.family(),
        Json.compact(grant),
        clock.instant().plus(life));
    return secret;
  }

  public Optional<Grant> find(Kind kind, String secret) {
    return stored(kind, secret).map(Stored::grant);
  }

  /**
   * Uses a secret up. An OAuth secret that comes a second time has been copied, and nobody can tell
   * the copy from the original, so its whole family ends.
   */
  public Optional<Grant> spend(Kind kind, String secret) {
    return database.write(
        sql -> {
          Optional<Stored> found = stored(kind, secret);
          if (found.filter(Stored::spent).isPresent() && kind != Kind.LINK) {
            end(found.orElseThrow().grant());
          }
          sql.update(
              "UPDATE server_grant SET spent = 1 WHERE sha256 = ? AND kind = ?",
              Sha256.of(secret),
              kind);
          return found.filter(stored -> !stored.spent()).map(Stored::grant);
        });
  }

  public void end(Grant grant) {
    database.update("DELETE FROM server_grant WHERE family = ?", grant.family());
  }

  /** Ends a caller's sessions, links and OAuth tokens, but for those of one family. */
  public int endSessions(String caller, String keptFamily) {
    return database.update(
        "DELETE FROM server_grant WHERE caller = ? AND family <> ?", caller, keptFamily);
  }

  private Optional<Stored> stored(Kind kind, String secret) {
    ApiKeyStore keys = new ApiKeyStore(database, clock);
    Optional<Stored> found =
        database.first(
            "SELECT terms, spent FROM server_grant WHERE sha256 = ? AND kind = ? AND expires_at > ?"
                + " AND expires_at <= ?",
            row -> new Stored(Json.read(row.text("terms"), Grant.class), row.flag("spent")),
            Sha256.of(secret),
            kind,
            clock.instant(),
            // A clock that is set back must not give it more than a whole life.
            clock.instant().plus(kind.life()).plusSeconds(60));
    Optional<ApiKey> key = found.flatMap(stored -> keys.of(stored.grant().identity().caller()));
    key.filter(ApiKey::works).ifPresent(keys::noteUse);
    return key.isEmpty() || key.get().works() ? found : Optional.empty();
  }
}
