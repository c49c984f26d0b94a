package dev.selvedge.skills.intake;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.audit.Finding;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.policy.VerdictUpdater;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.PathMention;
import dev.selvedge.skills.source.SkillPermalinks;
import dev.selvedge.skills.source.SkillReader;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.sources.SourceDownloader;
import dev.selvedge.sources.manifest.Manifest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;

/**
 * Upgrades a catalog of 0.2.0 or earlier, as far as its stored files allow. It works in small
 * transactions that can be repeated, so a kill or a second process does no harm.
 */
record CatalogUpgrade(ToolsetContext context, Catalog catalog) {
  private static final int SKILLS_PER_TRANSACTION = 256;
  private static final String NOT_YET_READ =
      "The release that added this skill kept no files from outside its folder. `selvedge skills"
          + " sync` fetches them.";

  void run() {
    Map<String, Origin> origins = new HashMap<>();
    catalog.sources().forEach(source -> origins.put(source.name(), hideSecrets(source)));
    for (List<Long> ids :
        context.database().list("SELECT id FROM skill WHERE reader = 1", Row::firstNumber).stream()
            .gather(Gatherers.windowFixed(SKILLS_PER_TRANSACTION))
            .toList()) {
      Set<String> released = new HashSet<>();
      context
          .database()
          .change(
              sql -> {
                for (Skill skill :
                    sql.list(
                        "SELECT * FROM skill WHERE reader = 1 AND id IN ("
                            + Sql.marks(ids.size())
                            + ")",
                        Skill::from,
                        ids.toArray())) {
                  upgrade(sql, skill, requireNonNull(origins.get(skill.source())), released);
                }
              });
      catalog.bundles().dropUnused(released);
    }
    context
        .database()
        .change(
            sql -> {
              redactSearches(sql);
              sql.update("UPDATE skill_state SET upgrade_due = 0");
              VerdictUpdater.invalidate(sql);
              Publisher.advance(sql);
            });
  }

  /** Earlier releases recognised fewer secrets in a query. */
  private static void redactSearches(Sql sql) {
    record Search(String id, String query) {}
    for (Search search :
        sql.list(
            "SELECT request_id, query FROM skill_search",
            row -> new Search(row.text("request_id"), row.text("query")))) {
      String redacted = CredentialRedactor.redact(search.query());
      if (!redacted.equals(search.query())) {
        sql.update("UPDATE skill_search SET query = ? WHERE request_id = ?", redacted, search.id());
      }
    }
  }

  /**
   * Keeps waivers in force where a skill's hash changed only because more or less of its source is
   * now read. They cover the findings that they covered, and none in the new files.
   */
  static void carryWaivers(Sql sql, SkillFileStore bundles, String from, String to) {
    if (sql.number("SELECT count(*) FROM skill_waiver WHERE bundle = ?", from) == 0) {
      return;
    }
    Map<String, String> now = new HashMap<>();
    bundles.files(to).forEach(file -> now.put(file.path(), file.sha256()));
    if (from.equals(to)
        || !bundles.files(from).stream()
            .allMatch(file -> now.getOrDefault(file.path(), file.sha256()).equals(file.sha256()))) {
      return;
    }
    for (String file :
        bundles.report(from).findings().stream().map(Finding::file).distinct().toList()) {
      sql.update(
          "INSERT INTO skill_waiver (bundle, skill, rule, file, reason, author, at, expires_at)"
              + " SELECT ?, skill, rule, ?, reason, author, at, expires_at FROM skill_waiver WHERE"
              + " bundle = ? AND file IN ('', ?)",
          to,
          file,
          from,
          file);
    }
  }

  private Origin hideSecrets(Source source) {
    Origin was = source.origin();
    Origin origin =
        new Origin(
            was.kind(),
            was.name(),
            was.locations().stream().map(SourceDownloader::withoutSecrets).toList(),
            was.ref(),
            was.subfolder());
    if (!origin.equals(was)) {
      context
          .database()
          .update(
              "UPDATE skill_source SET origin = ?, sealed_address = ?, error = NULL WHERE name = ?",
              Json.compact(origin),
              new SourceRequest(origin, was.locations(), false).sealed(context.secrets()),
              source.name());
    }
    return origin;
  }

  private void upgrade(Sql sql, Skill skill, Origin origin, Set<String> released) {
    sql.update(
        "UPDATE skill SET reader = 2, claimed = ?, url = ? WHERE id = ?",
        origin.kind() == Origin.Kind.DUMP,
        SkillPermalinks.to(origin, skill.source(), skill.commit(), skill.path()),
        skill.id());
    Optional<SkillFiles> stored = catalog.bundles().loadUnlessDamaged(skill.bundle());
    if (stored.isEmpty()) {
      return;
    }
    List<MissingFile> missing = new ArrayList<>();
    SkillFiles bundle = withoutWhatIsLeftOut(stored.get(), missing);
    byte[] text = bundle.file(skill.manifestFile()).orElseThrow().bytes();
    for (PathMention mention : PathMention.in(skill.manifestFile(), text)) {
      if (mention.certain()
          && (mention.base() == PathMention.Base.PLUGIN || mention.path().startsWith("../"))) {
        missing.add(new MissingFile(mention.path(), NOT_YET_READ));
      }
    }
    if (!bundle.sha256().equals(skill.bundle())) {
      catalog.bundles().store(List.of(new SkillFileStore.Prepared(bundle)));
      carryWaivers(sql, catalog.bundles(), skill.bundle(), bundle.sha256());
      released.add(skill.bundle());
    }
    sql.update(
        "UPDATE skill SET bundle = ?, user_only = ?, missing = ? WHERE id = ?",
        bundle.sha256(),
        UserOnlyFlagReader.isSetIn(Manifest.read(text, skill.name()), bundle),
        Publisher.stored(missing),
        skill.id());
    // The version before is served too, by `skills diff`.
    for (String previous :
        sql.list(
            "SELECT previous_bundle FROM skill WHERE id = ? AND previous_bundle IS NOT NULL",
            row -> row.text("previous_bundle"),
            skill.id())) {
      catalog
          .bundles()
          .loadUnlessDamaged(previous)
          .map(earlier -> withoutWhatIsLeftOut(earlier, new ArrayList<>()))
          .filter(earlier -> !earlier.sha256().equals(previous))
          .ifPresent(
              earlier -> {
                catalog.bundles().store(List.of(new SkillFileStore.Prepared(earlier)));
                sql.update(
                    "UPDATE skill SET previous_bundle = ? WHERE id = ?",
                    earlier.sha256(),
                    skill.id());
                released.add(previous);
              });
    }
  }

  private static SkillFiles withoutWhatIsLeftOut(SkillFiles bundle, List<MissingFile> missing) {
    List<SkillFiles.File> kept = new ArrayList<>();
    for (SkillFiles.File file : bundle.files()) {
      SkillReader.whyLeftOut(file.path(), file.bytes())
          .ifPresentOrElse(
              why -> missing.add(new MissingFile(file.path(), why)), () -> kept.add(file));
    }
    return new SkillFiles(kept);
  }
}
