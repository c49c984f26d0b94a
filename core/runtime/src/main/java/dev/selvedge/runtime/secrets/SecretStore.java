package dev.selvedge.runtime.secrets;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.home.Home;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Named secrets, sealed in the database. */
public final class SecretStore implements Secrets {
  public static final int MAX_LENGTH = 65_536;

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}");
  private static final String FROM_ENVIRONMENT = "env:";

  /** A stored secret, without its value. */
  public record Stored(
      @Doc("The name by which it is referred to") String name,
      @Doc("When it was last set") Instant changedAt) {}

  private record Loaded(HomeKey key, long changedAt) {}

  private final Supplier<? extends Database> database;
  private final Environment environment;
  private final Home home;
  private volatile @Nullable Loaded loaded;

  public SecretStore(Home home, Environment environment, Supplier<? extends Database> database) {
    this.database = database;
    this.environment = environment;
    this.home = home;
  }

  /**
   * Read again when its file changes, or a running program would seal with the key that a restore
   * replaced.
   */
  private HomeKey key() {
    long changedAt = home.folder().resolve(Home.KEY_FILE).toFile().lastModified();
    Loaded known = loaded;
    if (known == null || known.changedAt() != changedAt) {
      known = new Loaded(new HomeKey(home, environment), changedAt);
      loaded = known;
    }
    return known.key();
  }

  /** The names of the secrets that the home's key does not open. Asking makes no key. */
  public List<String> unopenable() {
    boolean hasKey =
        environment.variable(Home.KEY_VARIABLE).isPresent()
            || Files.exists(home.folder().resolve(Home.KEY_FILE));
    return database
        .get()
        .list(
            "SELECT name, sealed FROM secret ORDER BY name",
            row -> Map.entry(row.text("name"), row.text("sealed")))
        .stream()
        .filter(
            secret -> !hasKey || unseal("secret " + secret.getKey(), secret.getValue()).isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  @Override
  public Optional<String> find(String name) {
    if (name.startsWith(FROM_ENVIRONMENT)) {
      return environment.variable(name.substring(FROM_ENVIRONMENT.length()));
    }
    return environment
        .variable(
            "SELVEDGE_SECRET_" + name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_'))
        .or(
            () ->
                database
                    .get()
                    .first(
                        "SELECT sealed FROM secret WHERE name = ?", row -> row.text("sealed"), name)
                    .map(stored -> open(name, stored)));
  }

  private String open(String name, String sealed) {
    return unseal("secret " + name, sealed)
        .orElseThrow(
            () ->
                new ToolError(
                    ErrorCode.STORAGE,
                    "The secret '"
                        + name
                        + "' was sealed with another home key. Restore home.key or "
                        + Home.KEY_VARIABLE
                        + ", or set the secret again."));
  }

  @Override
  public void put(String name, String value) {
    if (!NAME.matcher(name).matches()) {
      throw ToolError.invalid(
          "A secret's name has up to 128 letters, digits, '_', '.' and '-'. Give the value"
              + " separately.");
    }
    if (value.isEmpty() || value.length() > MAX_LENGTH) {
      throw ToolError.invalid(
          "A secret's value has 1 to " + Units.number(MAX_LENGTH) + " characters.");
    }
    database
        .get()
        .update(
            "INSERT INTO secret (name, sealed, changed_at) VALUES (?, ?, ?) ON CONFLICT (name) DO"
                + " UPDATE SET sealed = excluded.sealed, changed_at = excluded.changed_at",
            name,
            seal("secret " + name, value),
            environment.clock().instant());
  }

  @Override
  public boolean delete(String name) {
    return database.get().update("DELETE FROM secret WHERE name = ?", name) > 0;
  }

  public List<Stored> list() {
    return database
        .get()
        .list(
            "SELECT name, changed_at FROM secret ORDER BY name",
            row -> new Stored(row.text("name"), row.instant("changed_at")));
  }

  @Override
  public String seal(String purpose, String text) {
    return key().seal(purpose, text);
  }

  @Override
  public Optional<String> unseal(String purpose, String sealed) {
    return key().unseal(purpose, sealed);
  }

  @Override
  public String fingerprint(String purpose, String text) {
    return key().fingerprint(purpose, text);
  }
}
