package dev.selvedge.skills.intake;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Database;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Report;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceFetcher;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.sources.FetchedSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;

/** Brings the catalog level with this release: its built-in skills, and its audit rules. */
public final class CatalogMaintenance {
  private static final int AUDITS_PER_TRANSACTION = 256;

  private CatalogMaintenance() {}

  /**
   * Takes no lock, so a search never waits for an add. When all is level it costs three queries.
   */
  public static Catalog openCatalog(ToolsetContext context) {
    Catalog catalog = new Catalog(context.database());
    if (context.database().number("SELECT upgrade_due FROM skill_state") != 0) {
      new CatalogUpgrade(context, catalog).run();
    }
    refreshBuiltIns(context, catalog);
    if (context.database().number("SELECT rules_version FROM skill_state")
        < Auditor.RULES_VERSION) {
      auditAgain(context.database(), catalog.bundles());
    }
    return catalog;
  }

  private static void refreshBuiltIns(ToolsetContext context, Catalog catalog) {
    String known = catalog.source(Origin.BUILT_IN.name()).map(Source::fingerprint).orElse(null);
    try (FetchedSource fetched =
        new SourceFetcher(context, context.folder(), Progress.NONE)
            .fetch(new SourceRequest(Origin.BUILT_IN), known)) {
      Publisher publisher = new Publisher(context, catalog);
      for (SkillStager.Staged staged :
          new SkillStager(catalog.bundles(), Progress.NONE)
              .stage(fetched.snapshots(), new SourceRequest(Origin.BUILT_IN))) {
        publisher.publish(Origin.BUILT_IN, null, staged);
        publisher.finish(Origin.BUILT_IN, fetched.fingerprint());
      }
    } catch (IOException e) {
      throw ToolError.io("read the built-in skills", e);
    }
  }

  private static void auditAgain(Database database, SkillFileStore bundles) {
    List<String> stale =
        database.list(
            "SELECT sha256 FROM skill_bundle WHERE rules_version < ?",
            row -> row.text("sha256"),
            Auditor.RULES_VERSION);
    stale.stream()
        .gather(Gatherers.windowFixed(AUDITS_PER_TRANSACTION))
        .forEach(
            batch -> {
              Map<String, Report> reports = new ConcurrentHashMap<>();
              batch.parallelStream()
                  .forEach(
                      bundle ->
                          bundles
                              .loadUnlessDamaged(bundle)
                              .map(SkillFiles::audit)
                              .ifPresent(report -> reports.put(bundle, report)));
              database.change(
                  sql -> {
                    reports.forEach(
                        (bundle, report) -> {
                          SkillFileStore.storeReport(sql, bundle, report);
                          sql.update(
                              "UPDATE skill SET verdict = ? WHERE bundle = ?",
                              report.verdict(),
                              bundle);
                        });
                    Publisher.advance(sql);
                  });
            });
    database.update("UPDATE skill_state SET rules_version = ?", Auditor.RULES_VERSION);
  }
}
