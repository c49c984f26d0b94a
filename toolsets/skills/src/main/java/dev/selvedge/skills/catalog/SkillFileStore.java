package dev.selvedge.skills.catalog;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.source.SkillFolder;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Stores skills' folders by content hash, each with its audit, and hands out only verified bytes.
 */
public final class SkillFileStore {
  /** A bundle that has been audited and compressed, so that storing it is quick. */
  public static final class Prepared {
    private final String sha256;
    private final List<StoredFile> files;
    private final List<Blob> blobs;
    private final Report report;

    public Prepared(SkillFiles bundle) {
      this(bundle, bundle.audit());
    }

    public Prepared(SkillFiles bundle, Report report) {
      this.sha256 = bundle.sha256();
      this.files = bundle.files().stream().map(SkillFiles.File::stored).toList();
      this.blobs = bundle.files().stream().map(file -> Blob.pack(file.bytes())).toList();
      this.report = report;
    }
  }

  private final Database database;

  SkillFileStore(Database database) {
    this.database = database;
  }

  /** Whether this very content is stored, and undamaged. */
  public boolean holds(SkillFiles bundle) {
    List<StoredFile> stored = files(bundle.sha256());
    return StoredFile.hashOf(stored).equals(bundle.sha256())
        && stored.stream().allMatch(file -> verifiedContent(file.sha256()).isPresent());
  }

  /** Stores bundles in one transaction, over any damaged copies of them. */
  public void store(List<Prepared> bundles) {
    database.change(
        sql -> {
          for (Prepared bundle : bundles) {
            storeReport(sql, bundle.sha256, bundle.report);
            sql.update("DELETE FROM skill_file WHERE bundle = ?", bundle.sha256);
            for (int i = 0; i < bundle.files.size(); i++) {
              StoredFile file = bundle.files.get(i);
              Blob blob = bundle.blobs.get(i);
              sql.update(
                  "INSERT INTO skill_blob (sha256, size, encoding, content) VALUES (?, ?, ?, ?) ON"
                      + " CONFLICT (sha256) DO UPDATE SET size = excluded.size, encoding ="
                      + " excluded.encoding, content = excluded.content",
                  file.sha256(),
                  blob.size(),
                  blob.encoding(),
                  blob.content());
              sql.update(
                  "INSERT INTO skill_file (bundle, path, sha256, size, executable) VALUES (?, ?, ?,"
                      + " ?, ?)",
                  bundle.sha256,
                  file.path(),
                  file.sha256(),
                  file.size(),
                  file.executable());
            }
          }
        });
  }

  public static void storeReport(Sql sql, String bundle, Report report) {
    sql.update(
        "INSERT INTO skill_bundle (sha256, rules_version, verdict, findings) VALUES (?, ?, ?, ?) ON"
            + " CONFLICT (sha256) DO UPDATE SET rules_version = excluded.rules_version, verdict ="
            + " excluded.verdict, findings = excluded.findings",
        bundle,
        Auditor.RULES_VERSION,
        report.verdict(),
        Json.compact(report));
  }

  /** The audit of exactly this content. It is made anew if the stored one used other rules. */
  public Report report(String bundle) {
    return database
        .first(
            "SELECT findings FROM skill_bundle WHERE sha256 = ? AND rules_version = ?",
            row -> Json.read(row.text("findings"), Report.class),
            bundle,
            Auditor.RULES_VERSION)
        .orElseGet(() -> load(bundle).audit());
  }

  public List<StoredFile> files(String bundle) {
    return database
        .list(
            "SELECT * FROM skill_file WHERE bundle = ?",
            row ->
                new StoredFile(
                    row.text("path"),
                    row.text("sha256"),
                    row.number("size"),
                    row.flag("executable")),
            bundle)
        .stream()
        .sorted(Comparator.comparing(StoredFile::path))
        .toList();
  }

  /** The whole folder, with its listing and every file checked against their hashes. */
  public SkillFiles load(String bundle) {
    return database.read(
        _ -> new SkillFiles(verifiedFiles(bundle).stream().map(this::load).toList()));
  }

  public SkillFiles load(List<StoredFile> files) {
    return database.read(_ -> new SkillFiles(files.stream().map(this::load).toList()));
  }

  /** For work on the whole catalog, which one damaged bundle must not stop. */
  public Optional<SkillFiles> loadUnlessDamaged(String bundle) {
    try {
      return Optional.of(load(bundle));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.STORAGE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The listing, checked against the content hash. */
  public List<StoredFile> verifiedFiles(String bundle) {
    List<StoredFile> files = files(bundle);
    if (!StoredFile.hashOf(files).equals(bundle)) {
      throw damaged("The skill's list of files");
    }
    return files;
  }

  public SkillFiles.File load(StoredFile file) {
    return new SkillFiles.File(
        file.path(),
        file.sha256(),
        file.executable(),
        verifiedContent(file.sha256()).orElseThrow(() -> damaged("The stored " + file.path())));
  }

  public Optional<byte[]> verifiedContent(String sha256) {
    return database
        .first(
            "SELECT size, encoding, content FROM skill_blob WHERE sha256 = ?",
            row ->
                new Blob(
                    row.choice("encoding", Blob.Encoding.class),
                    Math.clamp(row.number("size"), 0, (int) SkillFolder.MAX_BYTES),
                    row.bytes("content")),
            sha256)
        .flatMap(Blob::unpack)
        .filter(bytes -> Sha256.of(bytes).equals(sha256));
  }

  /** Deletes those of these bundles that nothing uses, with the files that only they had. */
  public void dropUnused(Collection<String> bundles) {
    bundles.stream()
        .gather(Gatherers.windowFixed(500))
        .forEach(
            some ->
                database.change(
                    sql ->
                        some.stream()
                            .filter(bundle -> !isUsed(sql, bundle))
                            .forEach(bundle -> drop(sql, bundle))));
  }

  private static boolean isUsed(Sql sql, String bundle) {
    return Stream.of(
            "skill WHERE bundle",
            "skill WHERE previous_bundle",
            "skill_version WHERE bundle",
            "skill_locked_version WHERE bundle")
        .anyMatch(rows -> sql.number("SELECT count(*) FROM " + rows + " = ?", bundle) > 0);
  }

  private void drop(Sql sql, String bundle) {
    List<StoredFile> files = files(bundle);
    sql.update("DELETE FROM skill_bundle WHERE sha256 = ?", bundle);
    files.forEach(
        file ->
            sql.update(
                "DELETE FROM skill_blob WHERE sha256 = ? AND NOT EXISTS (SELECT 1 FROM skill_file"
                    + " WHERE sha256 = ?)",
                file.sha256(),
                file.sha256()));
  }

  private static ToolError damaged(String what) {
    return new ToolError(
        ErrorCode.STORAGE,
        what
            + " does not match its hash, so it is not served. `selvedge skills sync --force` stores"
            + " it again.");
  }
}
