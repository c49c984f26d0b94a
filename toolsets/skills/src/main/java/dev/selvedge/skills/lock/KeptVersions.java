package dev.selvedge.skills.lock;

import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillRef;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps the versions that lock files name, however far the catalog moves on. */
public record KeptVersions(Database database, SkillFileStore bundles) {
  /**
   * A kept version.
   *
   * @param checked false if its files came from a project, so that only a lock vouches for their
   *     source
   */
  record Kept(VersionInfo info, boolean checked) {}

  public void keep(List<SkillVersion> versions, boolean checked) {
    Map<String, SkillVersion> distinct = new LinkedHashMap<>();
    versions.forEach(
        version -> distinct.put(version.info().ref() + " " + version.info().sha256(), version));
    database.change(
        sql -> {
          for (SkillVersion version : distinct.values()) {
            VersionInfo info = version.info();
            if (bundles.files(info.sha256()).isEmpty()) {
              if (!version.files().sha256().equals(info.sha256())) {
                continue; // Policy left part of it out, so there is no whole to keep.
              }
              bundles.store(
                  List.of(new SkillFileStore.Prepared(version.files(), version.report())));
            }
            sql.update(
                "INSERT INTO skill_locked_version (source, skill, bundle, info, checked) VALUES (?,"
                    + " ?, ?, ?, ?) ON CONFLICT (source, skill, bundle) DO "
                    + (checked
                        ? "UPDATE SET info = excluded.info, checked = excluded.checked"
                        : "NOTHING"),
                info.source(),
                info.skill(),
                info.sha256(),
                Json.compact(info),
                checked);
          }
        });
  }

  Optional<Kept> find(SkillRef ref, String sha256) {
    return database.first(
        "SELECT info, checked FROM skill_locked_version WHERE source = ? AND skill = ? AND bundle ="
            + " ?",
        row -> new Kept(Json.read(row.text("info"), VersionInfo.class), row.flag("checked")),
        ref.source(),
        ref.skill(),
        sha256);
  }
}
