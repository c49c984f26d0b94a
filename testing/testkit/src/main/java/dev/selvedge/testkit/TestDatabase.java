package dev.selvedge.testkit;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Lets the build run a module's store tests a second time, on PostgreSQL. */
public final class TestDatabase {
  /** The variable that overrides the setting {@code database.url}. */
  public static final String VARIABLE = "SELVEDGE_DATABASE_URL";

  private static final Map<Path, String> BY_HOME = new ConcurrentHashMap<>();

  private TestDatabase() {}

  /** The same database for the same folder; empty, meaning SQLite, in the first run. */
  public static String urlFor(Path folder) {
    return Boolean.getBoolean("selvedge.postgresql")
        ? BY_HOME.computeIfAbsent(folder, _ -> PostgresServer.get().newDatabase())
        : "";
  }
}
