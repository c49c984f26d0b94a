package dev.selvedge.skills.intake;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.EarlierVersion;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SkillPermalinks;
import dev.selvedge.sources.SkippedFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a source's staged skills its current ones, in one transaction. */
final class Publisher {
  private static final int READ_IN_FULL = 3;
  private static final String NEWER_VERSION = "its newest version";

  private record Current(Skill skill, @Nullable String previousBundle, int reader) {}

  private final ToolsetContext context;
  private final Catalog catalog;

  Publisher(ToolsetContext context, Catalog catalog) {
    this.context = context;
    this.catalog = catalog;
  }

  CatalogChanges publish(Origin origin, @Nullable String sealedAddress, SkillStager.Staged staged) {
    Set<String> released = new HashSet<>();
    CatalogChanges changes =
        context.database().write(sql -> swap(sql, origin, sealedAddress, staged, released));
    catalog.bundles().dropUnused(released);
    return changes;
  }

  private CatalogChanges swap(
      Sql sql,
      Origin origin,
      @Nullable String sealedAddress,
      SkillStager.Staged staged,
      Set<String> released) {
    String source = staged.source();
    Map<String, Current> old = current(sql, source);
    // A skill that has become unreadable upstream keeps its last good version.
    List<SkippedFile> skipped =
        staged.skipped().stream()
            .map(
                skip ->
                    old.containsKey(skip.path())
                        ? new SkippedFile(
                            source, skip.path(), skip.reason() + " Its last good version is kept.")
                        : skip)
            .toList();
    sql.update(
        "INSERT INTO skill_source (name, origin, sealed_address, commit_id, skipped, synced_at)"
            + " VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET origin ="
            + " excluded.origin, sealed_address = excluded.sealed_address, commit_id ="
            + " excluded.commit_id, skipped = excluded.skipped, synced_at = excluded.synced_at,"
            + " fingerprint = NULL, error = NULL",
        source,
        Json.compact(origin),
        sealedAddress,
        staged.commit(),
        Json.compact(new Source.Omissions(skipped)),
        context.clock().instant());

    Map<String, String> names = new TreeMap<>();
    staged.skills().forEach(skill -> names.put(skill.path(), skill.name()));
    Map<String, String> unreadable = new HashMap<>();
    skipped.forEach(skip -> unreadable.put(skip.path(), skip.reason()));
    Map<String, String> kept = new HashMap<>();
    boolean isClaim = origin.kind() == Origin.Kind.DUMP;
    long removed = 0;
    for (Map.Entry<String, Current> entry : old.entrySet()) {
      String path = entry.getKey();
      Skill was = entry.getValue().skill();
      // What a dump claimed under this name does not live on as part of the real source.
      boolean mayGo = was.claimed() != isClaim || (staged.whole() && !unreadable.containsKey(path));
      if (!names.containsKey(path) && mayGo) {
        delete(sql, entry.getValue(), released);
        released.addAll(EarlierVersion.removeAll(sql, was));
        removed++;
      } else if (names.getOrDefault(path, was.name()).equals(was.name())) {
        kept.put(path, was.skill());
      }
      if (!names.containsKey(path) && unreadable.containsKey(path)) {
        markStale(sql, was, unreadable.get(path));
      }
    }
    Map<String, String> unique = UniqueNames.assign(names, kept);
    long added = 0;
    long updated = 0;
    for (SkillStager.Ready skill : staged.skills()) {
      Current before = old.get(skill.path());
      Skill was = before == null ? null : before.skill();
      String url =
          skill.submodule() == null
              ? SkillPermalinks.to(origin, source, skill.commit(), skill.path())
              : SkillPermalinks.to(skill.submodule(), source, skill.path());
      if (was != null
          && was.bundle().equals(skill.bundle())
          && was.name().equals(skill.name())
          && was.description().equals(skill.description())
          && was.claimed() == isClaim) {
        sql.update(
            "UPDATE skill SET commit_id = ?, url = ?, plugin = ?, plugin_root = ?, missing = ?,"
                + " reader = ? WHERE id = ?",
            skill.commit(),
            url,
            skill.plugin(),
            skill.pluginRoot(),
            stored(skill.missing()),
            READ_IN_FULL,
            was.id());
        continue;
      }
      if (before == null) {
        added++;
      } else {
        if (before.reader() < READ_IN_FULL) {
          CatalogUpgrade.carryWaivers(
              sql, catalog.bundles(), before.skill().bundle(), skill.bundle());
        }
        if (!before.skill().bundle().equals(skill.bundle())) {
          released.addAll(EarlierVersion.add(sql, before.skill(), context.clock().instant()));
        }
        delete(sql, before, released);
        updated++;
      }
      sql.update(
          "INSERT INTO skill (source, skill, name, description, path, commit_id, url, bundle,"
              + " text_sha256, verdict, previous_bundle, previous_commit, user_only, claimed,"
              + " plugin, plugin_root, missing, reader) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT"
              + " verdict FROM skill_bundle WHERE sha256 = ?), ?, ?, ?, ?, ?, ?, ?, ?)",
          source,
          unique.get(skill.path()),
          skill.name(),
          skill.description(),
          skill.path(),
          skill.commit(),
          url,
          skill.bundle(),
          skill.textSha256(),
          skill.bundle(),
          was == null ? null : was.bundle(),
          was == null ? null : was.commit(),
          skill.userOnly(),
          isClaim,
          skill.plugin(),
          skill.pluginRoot(),
          stored(skill.missing()),
          READ_IN_FULL);
    }
    if (added + updated + removed > 0) {
      advance(sql);
    }
    return new CatalogChanges(
        added,
        updated,
        removed,
        old.size() - updated - removed,
        0,
        List.of(source),
        skipped,
        List.of());
  }

  private static void markStale(Sql sql, Skill skill, String reason) {
    List<MissingFile> missing = new ArrayList<>(skill.missing());
    missing.removeIf(each -> each.path().equals(NEWER_VERSION));
    missing.addFirst(new MissingFile(NEWER_VERSION, reason));
    sql.update("UPDATE skill SET missing = ? WHERE id = ?", stored(missing), skill.id());
  }

  static @Nullable String stored(List<MissingFile> missing) {
    return missing.isEmpty() ? null : Json.compact(new MissingFile.All(missing));
  }

  /** Marks all of an origin's sources as read at this fingerprint, once the last is published. */
  void finish(Origin origin, @Nullable String fingerprint) {
    context
        .database()
        .update(
            "UPDATE skill_source SET fingerprint = ? WHERE origin = ?",
            fingerprint,
            Json.compact(origin));
  }

  /** Notes that these sources were found to be as they were. */
  CatalogChanges confirm(List<Source> sources) {
    return context
        .database()
        .write(
            sql ->
                CatalogChanges.sum(
                    sources.stream()
                        .map(
                            source -> {
                              sql.update(
                                  "UPDATE skill_source SET synced_at = ?, error = NULL WHERE name ="
                                      + " ?",
                                  context.clock().instant(),
                                  source.name());
                              return new CatalogChanges(
                                  0,
                                  0,
                                  0,
                                  catalog.count(source.name(), null),
                                  0,
                                  List.of(source.name()),
                                  source.skipped(),
                                  List.of());
                            })
                        .toList()));
  }

  void noteFailure(Origin origin, ToolError error) {
    context
        .database()
        .update(
            "UPDATE skill_source SET error = ? WHERE origin = ?",
            CredentialRedactor.redact(error.getMessage()),
            Json.compact(origin));
  }

  CatalogChanges remove(String source) {
    Set<String> released = new HashSet<>();
    int removed =
        context
            .database()
            .write(
                sql -> {
                  Collection<Current> skills = current(sql, source).values();
                  skills.forEach(skill -> delete(sql, skill, released));
                  skills.forEach(
                      skill -> released.addAll(EarlierVersion.removeAll(sql, skill.skill())));
                  // Its dump is no longer all in the catalog, so adding that again must read it
                  // again.
                  sql.update(
                      "UPDATE skill_source SET fingerprint = NULL WHERE origin = (SELECT origin"
                          + " FROM skill_source WHERE name = ?)",
                      source);
                  sql.update("DELETE FROM skill_source WHERE name = ?", source);
                  advance(sql);
                  return skills.size();
                });
    catalog.bundles().dropUnused(released);
    return new CatalogChanges(0, 0, removed, 0, 0, List.of(source), List.of(), List.of());
  }

  static void advance(Sql sql) {
    sql.update("UPDATE skill_state SET generation = generation + 1");
  }

  private static void delete(Sql sql, Current skill, Set<String> released) {
    sql.update("DELETE FROM skill WHERE id = ?", skill.skill().id());
    released.add(skill.skill().bundle());
    Optional.ofNullable(skill.previousBundle()).ifPresent(released::add);
  }

  private static Map<String, Current> current(Sql sql, String source) {
    Map<String, Current> skills = new HashMap<>();
    sql.forEach(
        "SELECT * FROM skill WHERE source = ?",
        row ->
            skills.put(
                row.text("path"),
                new Current(
                    Skill.from(row),
                    row.textOrNull("previous_bundle"),
                    (int) row.number("reader"))),
        source);
    return skills;
  }
}
