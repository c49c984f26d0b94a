package dev.selvedge.server.access;

import dev.selvedge.api.Role;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stored keys. Every use reads the database, so a revocation holds at once on all replicas. */
public record ApiKeyStore(Database database, Clock clock) {
  private static final Duration USE_PRECISION = Duration.ofHours(1);

  void add(String id, String secret, Identity identity, @Nullable Instant expiresAt) {
    database.update(
        "INSERT INTO server_key (id, sha256, caller, name, role, toolsets, created_at, expires_at)"
            + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        id,
        Sha256.of(secret),
        identity.caller(),
        identity.name(),
        identity.role(),
        String.join(",", identity.toolsets()),
        clock.instant(),
        expiresAt);
  }

  /** The key that someone has presented, working or not. */
  public Optional<ApiKey> present(String secret) {
    Optional<ApiKey> key =
        database.first(
            "SELECT * FROM server_key WHERE sha256 = ?", this::read, Sha256.of(secret.strip()));
    key.filter(ApiKey::works).ifPresent(this::noteUse);
    return key;
  }

  /** The key that a caller's id belongs to: the one not revoked, if there is one. */
  public Optional<ApiKey> of(String caller) {
    return database.first(
        "SELECT * FROM server_key WHERE caller = ? ORDER BY CASE WHEN revoked_at IS NULL THEN 0"
            + " ELSE 1 END",
        this::read,
        caller);
  }

  void noteUse(ApiKey key) {
    Instant now = clock.instant();
    if (key.usedAt() == null || !Elapsed.isUnder(USE_PRECISION, key.usedAt(), now)) {
      database.update("UPDATE server_key SET used_at = ? WHERE id = ?", now, key.id());
    }
  }

  public List<ApiKey> all() {
    return database.list("SELECT * FROM server_key ORDER BY created_at, id", this::read);
  }

  /** By its id, or by a name that only one working key has. */
  ApiKey named(String typed) {
    List<ApiKey> found =
        all().stream()
            .filter(key -> key.id().equals(typed) || (key.works() && key.name().equals(typed)))
            .toList();
    if (found.size() > 1) {
      throw ToolError.conflict(
          "Several keys are named '"
              + typed
              + "'. Give one's id: "
              + String.join(", ", found.stream().map(ApiKey::id).toList())
              + ".");
    }
    return found.stream()
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no key '"
                        + Texts.shorten(typed, 80)
                        + "'. `selvedge key list` shows their ids."));
  }

  /** Also ends every session and token that came from the key. */
  void revoke(ApiKey key) {
    database.change(
        sql -> {
          if (sql.update(
                  "UPDATE server_key SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL",
                  clock.instant(),
                  key.id())
              > 0) {
            sql.update("DELETE FROM server_grant WHERE caller = ?", key.caller());
          }
        });
  }

  private ApiKey read(Row row) {
    Instant expiresAt = row.instantOrNull("expires_at");
    ApiKey.Status status =
        expiresAt != null && !expiresAt.isAfter(clock.instant())
            ? ApiKey.Status.EXPIRED
            : ApiKey.Status.ACTIVE;
    String toolsets = row.text("toolsets");
    return new ApiKey(
        row.text("id"),
        row.text("name"),
        row.choice("role", Role.class),
        toolsets.isEmpty() ? List.of() : List.of(toolsets.split(",", -1)),
        row.text("caller"),
        row.instantOrNull("revoked_at") != null ? ApiKey.Status.REVOKED : status,
        row.instant("created_at"),
        expiresAt,
        row.instantOrNull("used_at"));
  }
}
