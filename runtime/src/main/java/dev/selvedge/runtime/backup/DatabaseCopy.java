package dev.selvedge.runtime.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.db.Migrator;
import dev.selvedge.runtime.db.Tables;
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

  private DatabaseCopy() {}

  static Counts write(
      JdbcDatabase database, Sql transaction, ZipOutputStream zip, Instant now, Progress progress)
      throws IOException {
    Tables tables = new Tables(database, transaction);
    Map<String, Integer> schemas = new TreeMap<>();
    transaction.forEach(
        "SELECT part, version FROM " + VERSIONS,
        row -> schemas.put(row.text("part"), (int) row.number("version")));
    List<String> names = tables.names().stream().filter(name -> !name.equals(VERSIONS)).toList();
    zip.putNextEntry(new ZipEntry(MANIFEST));
    zip.write(
        Json.pretty(new Manifest(FORMAT, Version.CURRENT, now, schemas, names)).getBytes(UTF_8));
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
  static Counts load(
      JdbcDatabase database,
      Sql transaction,
      ZipInputStream zip,
      Map<String, List<Migration>> schemas,
      Progress progress)
      throws IOException {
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
    Tables tables = new Tables(database, transaction);
    tables.dropAll();
    new Migrator(database).applyMissing(asItWas);
    manifest.tables().reversed().forEach(tables::empty);
    long rows = 0;
    for (int done = 0; done < manifest.tables().size(); done++) {
      progress.checkCancelled();
      progress.report("Loading tables", done, manifest.tables().size());
      expect(zip, entryOf(manifest.tables().get(done)));
      rows += tables.load(manifest.tables().get(done), zip);
    }
    zip.closeEntry();
    new Migrator(database).applyMissing(schemas);
    return new Counts(manifest.madeAt(), manifest.tables().size(), rows);
  }

  /**
   * Whether the database holds anything that a user would miss: an event, since every change leaves
   * one, or a table that is not among those that our migrations make.
   */
  static boolean isInUse(
      JdbcDatabase database, Sql transaction, Map<String, List<Migration>> schemas) {
    List<String> present = new Tables(database, transaction).names();
    String scripts =
        schemas.values().stream().flatMap(List::stream).map(Migration::script).collect(joining());
    return present.stream()
        .filter(table -> !table.equals(VERSIONS))
        .anyMatch(
            table ->
                !Pattern.compile("\\b(?:TABLE|EXISTS|TO) " + Pattern.quote(table) + "\\b")
                        .matcher(scripts)
                        .find()
                    || (List.of("event", "event_archive").contains(table)
                        && transaction.number("SELECT 1 FROM " + table + " LIMIT 1") > 0));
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
