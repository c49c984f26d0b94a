package dev.selvedge.runtime.db;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Migration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Brings each part's tables to its newest version. A current database costs one query. */
public final class Migrator {
  private static final Pattern STATEMENT_END = Pattern.compile(";[ \\t]*$", Pattern.MULTILINE);
  private static final Pattern COMMENT = Pattern.compile("^\\s*--.*$", Pattern.MULTILINE);

  private final JdbcDatabase database;

  public Migrator(JdbcDatabase database) {
    this.database = database;
  }

  /** Applies all missing steps in one transaction, and refuses a newer database untouched. */
  public void migrate(Map<String, List<Migration>> schemas) {
    if (isCurrent(schemas)) {
      return;
    }
    try {
      applyMissing(schemas);
    } catch (ToolError e) {
      throw e.code() == ErrorCode.STORAGE
          ? new ToolError(
              e.code(),
              "This version must first set up or upgrade the home's tables. " + e.getMessage(),
              e)
          : e;
    }
  }

  /** As {@link #migrate}, but fit to run inside a transaction, where no query may fail. */
  public void applyMissing(Map<String, List<Migration>> schemas) {
    database.change(
        sql -> {
          sql.update(
              "CREATE TABLE IF NOT EXISTS schema_version (part TEXT PRIMARY KEY, version BIGINT NOT"
                  + " NULL)");
          // Read again: another process may have migrated while this one waited for its turn.
          pending(schemas, versions())
              .forEach(
                  (part, steps) -> {
                    steps.forEach(step -> statements(step).forEach(sql::update));
                    sql.update(
                        "INSERT INTO schema_version (part, version) VALUES (?, ?) ON CONFLICT"
                            + " (part) DO UPDATE SET version = excluded.version",
                        part,
                        requireNonNull(schemas.get(part)).size());
                  });
        });
  }

  private boolean isCurrent(Map<String, List<Migration>> schemas) {
    try {
      return pending(schemas, versions()).isEmpty();
    } catch (ToolError e) {
      // A new database has no table of versions yet, and so refuses the query.
      if (e.code() == ErrorCode.UNEXPECTED) {
        return false;
      }
      throw e;
    }
  }

  private Map<String, Long> versions() {
    Map<String, Long> versions = new HashMap<>();
    database.forEach(
        "SELECT part, version FROM schema_version",
        row -> versions.put(row.text("part"), row.number("version")));
    return versions;
  }

  private static Map<String, List<Migration>> pending(
      Map<String, List<Migration>> schemas, Map<String, Long> versions) {
    Map<String, List<Migration>> pending = new LinkedHashMap<>();
    schemas.forEach(
        (part, steps) -> {
          long version = versions.getOrDefault(part, 0L);
          if (version > steps.size()) {
            throw ToolError.conflict(
                "This home was written by a newer Selvedge (its '"
                    + part
                    + "' tables are at version "
                    + version
                    + ", and this program knows "
                    + steps.size()
                    + "). Upgrade Selvedge; nothing was changed.");
          }
          if (version < steps.size()) {
            pending.put(part, steps.subList((int) version, steps.size()));
          }
        });
    return pending;
  }

  private List<String> statements(Migration step) {
    String script =
        database
            .dialect()
            .adapt(COMMENT.matcher(step.script()).replaceAll(""))
            .replace("${id}", database.dialect().idColumn())
            .replace("${bytes}", database.dialect().bytesColumn());
    return STATEMENT_END.splitAsStream(script).filter(statement -> !statement.isBlank()).toList();
  }
}
