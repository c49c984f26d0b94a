package dev.selvedge.runtime.db;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;

/** Picks a home's database engine. */
public final class DatabaseEngines {
  public static final Setting<String> URL =
      new Setting<>(
          "database.url",
          String.class,
          "",
          "A PostgreSQL database to use, as postgresql://USER@HOST/NAME; empty for SQLite in the"
              + " home");

  private DatabaseEngines() {}

  public static Dialect of(Home home, Settings settings, Environment environment) {
    String url = settings.get(URL);
    if (!url.isBlank()) {
      return postgres(url, environment);
    }
    SqliteLibrary.prepare(environment);
    return new Sqlite(home.databaseFile());
  }

  public static Dialect postgres(String url, Environment environment) {
    return new Postgres(url, environment.variable("PGPASSWORD"));
  }
}
