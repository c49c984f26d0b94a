package dev.selvedge.market.report;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.ScanView;
import dev.selvedge.market.study.StudyContext;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that run a study from a file, save it as a report, and read reports. */
public final class SavedReportTools {
  record Run(
      @Doc(StudyFile.DOC) @Positional("FILE") @LocalOnly String file,
      @Doc("Saves a report for get_report, and writes it to this HTML file") @LocalOnly
          @Nullable String report,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Wanted(
      @Doc("The first 8 digits of a query's hash; without it, the reports are listed")
          @Positional("HASH8")
          @Nullable String hash8,
      @Doc("Gives every rung and row") boolean full) {}

  record Save(@Doc("The last part of a scan's meta.links.scan") String scan) {}

  record Entry(String hash8, String title) {}

  record Pinned(JsonNode result) {}

  record Found(
      @Nullable List<Entry> reports,
      @Nullable String hash8,
      @Nullable String title,
      @Doc("intact, or altered since it was saved") @Nullable String integrity,
      @Nullable JsonNode definition,
      @Nullable JsonNode reproducibilityKey,
      @Nullable JsonNode counts,
      @Doc("The headline rungs; full adds the rest as pinned")
          @Nullable Map<String, OutcomeSummary.Metric> outcomeOverview,
      @Nullable Pinned pinned) {
    /** One tool lists reports and reads one, so a listing has no other field. */
    static Found listing(List<Entry> reports) {
      return new Found(reports, null, null, null, null, null, null, null, null);
    }
  }

  private static final int FORMAT = 1;

  private final ToolsetContext context;
  private final RunScan scans;

  public SavedReportTools(ToolsetContext context, RunScan scans) {
    this.context = context;
    this.scans = scans;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        RunScan.metered("run_market_study", Run.class, ScanResult.class)
            .description("Runs the study in a file, and can save it as a report.")
            .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
            .command(
                "market run",
                "Run a study, and save its report.",
                "market run study.json --report study.html")
            .view(ScanView::of)
            .handler(this::run),
        Tool.named("save_market_report", Save.class, Entry.class)
            .description(
                "Saves a scan that has been run as a report, in the place of any earlier one of its"
                    + " document.")
            .effect(Effect.WRITE)
            .role(Role.OPERATOR)
            .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
            .handler((input, call) -> keep(scans.run(scans.linked(input.scan()), call))),
        MarketListTools.free(
                "get_report",
                Wanted.class,
                Found.class,
                "Reads a saved market report with its definition and integrity, or lists the"
                    + " reports.")
            .command("market report", "List the saved reports, or print one.", "market report")
            .budget(400_000)
            .view(SavedReportTools::view)
            .handler((input, _) -> find(input)));
  }

  private ScanResult run(Run input, Call call) {
    StudyFile study = StudyFile.read(context.environment(), input.file());
    ScanResult ran =
        scans.run(
            RunScan.Input.forPerson(study.document(), study.measure(), input.datasetRevision()),
            call);
    ScanResult scan = ran.with(requireNonNull(ran.meta()).leavingOut(study.notUnderstood()), null);
    if (input.report() == null) {
      return scan;
    }
    AtomicFile.write(context.environment().resolve(input.report()), ScanPage.file(scan));
    // The file is what was asked for, so a read-only home does not stand in its way.
    return BestEffortWrite.attempt(() -> keep(scan))
        ? scan.with(requireNonNull(scan.meta()).savedAs(idOf(scan)), null)
        : scan;
  }

  private Entry keep(ScanResult scan) {
    Entry entry = new Entry(idOf(scan), String.join("; ", ScanPage.definition(scan)));
    JsonNode result = ((ObjectNode) Json.tree(scan)).without("meta");
    context
        .database()
        .update(
            "INSERT INTO market_report (id, format, title, sha256, result) VALUES (?, ?, ?, ?, ?)"
                + " ON CONFLICT (id) DO UPDATE SET format = excluded.format, title ="
                + " excluded.title, sha256 = excluded.sha256, result = excluded.result",
            entry.hash8(),
            FORMAT,
            entry.title(),
            CanonicalJson.hash(result),
            Json.compact(result));
    return entry;
  }

  private static String idOf(ScanResult scan) {
    return scan.reproducibilityKey().canonicalQueryHash().substring(0, 8);
  }

  private static View view(Found found) {
    if (found.reports() == null) {
      return new View().verbatim(Json.pretty(found));
    }
    return found.reports().isEmpty()
        ? new View()
            .hint("There is no report. Save one", "selvedge market run FILE --report OUT.html")
        : new View()
            .table(
                List.of("Report", "Study"),
                found.reports(),
                it -> List.of(Tone.CODE.of(it.hash8()), Tone.PLAIN.of(it.title())));
  }

  private Found find(Wanted input) {
    if (input.hash8() == null) {
      return Found.listing(
          context
              .database()
              .list(
                  "SELECT id, title FROM market_report ORDER BY id",
                  row -> new Entry(row.text("id"), row.text("title"))));
    }
    return context
        .database()
        .first(
            "SELECT id, title, sha256, result FROM market_report WHERE id = ?",
            row -> open(row, input.full()),
            input.hash8())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No report has this id. Save one with `selvedge market run FILE --report"
                        + " OUT.html`."));
  }

  private static Found open(Row row, boolean whole) {
    JsonNode result = Json.parse(row.text("result"), "The report");
    return new Found(
        null,
        row.text("id"),
        row.text("title"),
        CanonicalJson.hash(result).equals(row.text("sha256")) ? "intact" : "altered",
        result.path("query"),
        result.path("reproducibility_key"),
        result.path("counts"),
        Binder.TOLERANT
            .bind(result.path("outcomes_summary"), OutcomeSummary.class, "")
            .trimmed()
            .metrics(),
        whole ? new Pinned(result) : null);
  }
}
