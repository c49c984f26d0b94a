package dev.selvedge.runtime.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.db.Migrator;
import dev.selvedge.runtime.db.TableCopier;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * The database as the first entries of a zip: {@code manifest.json}, then {@code tables/NAME.jsonl}
 * for each table that it names. An older copy is loaded at its own schema and then migrated.
 */
final class DatabaseCopy {
  private static final int FORMAT = 1;
  private static final String MANIFEST = "manifest.json";
  private static final String VERSIONS = "schema_version";

  record Manifest(
      int format,
      String selvedge,
      Instant madeAt,
      Map<String, Integer> schemas,
      List<String> tables) {}

  record Counts(Instant madeAt, int tables, long rows) {}

  private final JdbcDatabase database;
  private final Sql transaction;
  private final Map<String, List<Migration>> schemas;
  private final TableCopier tables;
  private final String scripts;

  DatabaseCopy(JdbcDatabase database, Sql transaction, Map<String, List<Migration>> schemas) {
    this.database = database;
    this.transaction = transaction;
    this.schemas = schemas;
    this.tables = new TableCopier(database, transaction);
    this.scripts =
        schemas.values().stream().flatMap(List::stream).map(Migration::script).collect(joining());
  }

  Counts write(ZipOutputStream zip, Instant now, Progress progress) throws IOException {
    Map<String, Integer> versions = new TreeMap<>();
    if (tables.names().contains(VERSIONS)) {
      transaction.forEach(
          "SELECT part, version FROM " + VERSIONS + " WHERE version > 0",
          row -> versions.put(row.text("part"), (int) row.number("version")));
    }
    List<String> names = ownTables();
    zip.putNextEntry(new ZipEntry(MANIFEST));
    zip.write(
        Json.pretty(new Manifest(FORMAT, Version.CURRENT, now, versions, names)).getBytes(UTF_8));
    long rows = 0;
    for (int done = 0; done < names.size(); done++) {
      progress.checkCancelled();
      progress.report("Copying tables", done, names.size());
      zip.putNextEntry(new ZipEntry(entryOf(names.get(done))));
      rows += tables.write(names.get(done), zip);
    }
    return new Counts(now, names.size(), rows);
  }

  /** Replaces all that the database holds. Nothing changes unless the transaction commits. */
  Counts load(ZipInputStream zip, Progress progress) throws IOException {
    expect(zip, MANIFEST);
    Manifest manifest = Json.read(new String(zip.readNBytes(1 << 20), UTF_8), Manifest.class);
    Map<String, List<Migration>> asItWas = new LinkedHashMap<>();
    schemas.forEach(
        (part, steps) ->
            asItWas.put(
                part,
                steps.subList(
                    0, Math.min(steps.size(), manifest.schemas().getOrDefault(part, 0)))));
    boolean newer =
        manifest.schemas().entrySet().stream()
            .anyMatch(
                part -> part.getValue() > schemas.getOrDefault(part.getKey(), List.of()).size());
    if (manifest.format() > FORMAT || newer) {
      throw ToolError.conflict(
          "The backup was made by a newer Selvedge ("
              + manifest.selvedge()
              + "). Upgrade this one; nothing was changed.");
    }
    ownTables().reversed().forEach(tables::drop);
    tables.drop(VERSIONS);
    new Migrator(database).applyMissing(asItWas);
    List<String> own = ownTables();
    own.reversed().stream().filter(manifest.tables()::contains).forEach(tables::empty);
    long rows = 0;
    for (int done = 0; done < manifest.tables().size(); done++) {
      progress.checkCancelled();
      progress.report("Loading tables", done, manifest.tables().size());
      expect(zip, entryOf(manifest.tables().get(done)));
      if (own.contains(manifest.tables().get(done))) {
        rows += tables.load(manifest.tables().get(done), zip);
      }
    }
    zip.closeEntry();
    new Migrator(database).applyMissing(schemas);
    return new Counts(manifest.madeAt(), manifest.tables().size(), rows);
  }

  /** Whether a table holds a row that no migration put there. See {@link Toolset#usersRows}. */
  boolean isInUse(Map<String, String> usersRows) {
    return ownTables().stream()
        .anyMatch(
            table -> {
              long seeded =
                  Pattern.compile("INSERT INTO " + Pattern.quote(table) + " \\([^)]*\\)\\s+VALUES")
                      .matcher(scripts)
                      .results()
                      .count();
              return tables.hasMoreRowsThan(table, usersRows.getOrDefault(table, "TRUE"), seeded);
            });
  }

  boolean hasForeignTables() {
    return tables.names().stream().filter(table -> !table.equals(VERSIONS)).count()
        > ownTables().size();
  }

  /** Another program's tables in the same database are neither copied nor dropped. */
  private List<String> ownTables() {
    return tables.names().stream()
        .filter(table -> !table.equals(VERSIONS))
        .filter(
            table ->
                Pattern.compile("\\b(?:TABLE|EXISTS|TO) " + Pattern.quote(table) + "\\b")
                        .matcher(scripts)
                        .find()
                    || database.dialect().isMarkedAsOurs(transaction, table))
        .toList();
  }

  private static String entryOf(String table) {
    return "tables/" + table + ".jsonl";
  }

  private static void expect(ZipInputStream zip, String name) throws IOException {
    ZipEntry entry = zip.getNextEntry();
    if (entry == null || !entry.getName().equals(name)) {
      throw new ZipException(name + " is missing");
    }
  }
}
