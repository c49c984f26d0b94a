package dev.selvedge.server.access;

import dev.selvedge.api.db.Database;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;

/** Small values that every replica sees, each until it expires. */
public record ExpiringValueStore(Database database, Clock clock) {
  public Optional<String> get(String name) {
    return database.first(
        "SELECT value FROM server_value WHERE name = ? AND expires_at > ?",
        row -> row.text("value"),
        name,
        clock.instant());
  }

  public void put(String name, String value, Duration life) {
    database.update(
        "INSERT INTO server_value (name, value, expires_at) VALUES (?, ?, ?) ON CONFLICT (name) DO"
            + " UPDATE SET value = excluded.value, expires_at = excluded.expires_at",
        name,
        value,
        clock.instant().plus(life));
  }

  /** Stores a value unless there is one, and says whether it did. */
  public boolean putIfAbsent(String name, String value, Duration life) {
    return database.write(
        _ -> {
          boolean absent = get(name).isEmpty();
          if (absent) {
            put(name, value, life);
          }
          return absent;
        });
  }

  public void remove(String name) {
    database.update("DELETE FROM server_value WHERE name = ?", name);
  }

  /** A secret that the first replica to ask for it makes. */
  public String secret(String name, Duration life) {
    return database.write(
        _ ->
            get(name)
                .orElseGet(
                    () -> {
                      String made = TokenGenerator.next();
                      put(name, made, life);
                      return made;
                    }));
  }
}
