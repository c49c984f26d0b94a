package dev.selvedge.market.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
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
import dev.selvedge.market.query.Query;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Partition;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.ScanResult;
import dev.selvedge.market.study.ScanView;
import dev.selvedge.market.study.StudyContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that run a study from a file, save it as a report, and read reports. */
public final class SavedReportTools {
  record Run(
      @Doc(StudyFile.DOC) @Positional("FILE") @LocalOnly String file,
      @Doc("Saves a report for get_report, and writes it to this HTML file") @LocalOnly
          @Nullable String report,
      @Doc("A name for the report") @Range(max = 120) @Nullable String name,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Wanted(
      @Doc("A report's 8 digits; without them, the reports are listed") @Positional("HASH8")
          @Nullable String hash8,
      @Doc("Gives every rung and row") boolean full) {}

  record Save(
      @Doc("The last part of a scan's meta.links.scan") String scan,
      @Doc("A name for the report") @Range(max = 120) @Nullable String name) {}

  record Entry(
      String hash8,
      String title,
      @Nullable String name,
      @Nullable String author,
      @Nullable Instant savedAt) {}

  record Period(String from, String to) {}

  record Pinned(JsonNode result) {}

  /** A report, or the list of them. */
  public record Found(
      @Nullable List<Entry> reports,
      @Nullable String hash8,
      @Nullable String title,
      @Nullable String name,
      @Nullable String author,
      @Nullable Instant savedAt,
      @Doc("The part of its period that had data") @Nullable Period dataPeriod,
      @Doc("intact, or altered since it was saved") @Nullable String integrity,
      @Nullable JsonNode definition,
      @Nullable JsonNode reproducibilityKey,
      @Nullable JsonNode counts,
      @Doc("The headline rungs; full adds the rest as pinned")
          @Nullable Map<String, OutcomeSummary.Metric> outcomeOverview,
      @Nullable Pinned pinned) {
    /** One tool lists reports and reads one, so a listing has no other field. */
    static Found listing(List<Entry> reports) {
      return new Found(
          reports, null, null, null, null, null, null, null, null, null, null, null, null);
    }
  }

  private static final int FORMAT = 1;

  private final ToolsetContext context;
  private final RunScan scans;
  private final Supplier<StudyContext> studyContext;

  public SavedReportTools(ToolsetContext context, Supplier<StudyContext> studyContext) {
    this.context = context;
    this.studyContext = studyContext;
    scans = new RunScan(studyContext);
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
            .description("Saves a scan that has been run as a report, which never changes.")
            .effect(Effect.WRITE)
            .role(Role.OPERATOR)
            .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
            .handler(
                (input, call) ->
                    keep(scans.run(scans.linked(input.scan()), call), input.name(), call.caller())),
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
    ScanResult scan =
        scans.run(
            RunScan.Input.forPerson(study.document(), study.measure(), input.datasetRevision()),
            call);

    if (input.report() == null) {
      return scan;
    }
    // The file is what was asked for, so a read-only home does not stand in its way.
    List<Entry> kept = new ArrayList<>();
    BestEffortWrite.attempt(() -> kept.add(keep(scan, input.name(), call.caller())));
    Found saved = kept.isEmpty() ? null : find(new Wanted(kept.getFirst().hash8(), false));
    AtomicFile.write(context.environment().resolve(input.report()), ScanPage.file(scan, saved));
    return kept.isEmpty()
        ? scan
        : scan.with(requireNonNull(scan.meta()).savedAs(kept.getFirst().hash8()), null);
  }

  /** A document's first report has the start of its hash for an id. No report is ever replaced. */
  private Entry keep(ScanResult scan, @Nullable String name, Caller caller) {
    JsonNode result = ((ObjectNode) Json.tree(scan)).without("meta");
    String sha256 = CanonicalJson.hash(result);
    String title = String.join("; ", ScanPage.definition(scan));
    String known = context.nameOf(caller.id());
    // Pages call the owner "You", which would mislead whoever is sent the report.
    String author =
        caller.id().equals(Caller.OWNER)
            ? Caller.OWNER
            : known.equals(caller.id()) ? caller.name() : known;
    return context
        .database()
        .write(
            sql -> {
              Optional<Entry> same =
                  sql.first(
                      "SELECT * FROM market_report WHERE sha256 = ? AND coalesce(name, '') = ? AND"
                          + " coalesce(caller, ?) = ? ORDER BY id",
                      SavedReportTools::entry,
                      sha256,
                      requireNonNullElse(name, ""),
                      caller.id(),
                      caller.id());
              if (same.isPresent()) {
                return same.get();
              }
              String id = scan.reproducibilityKey().canonicalQueryHash().substring(0, 8);
              while (sql.number("SELECT count(*) FROM market_report WHERE id = ?", id) > 0) {
                id = StudyContext.name(id, sha256).substring(0, 8);
              }
              Instant now = Instant.ofEpochMilli(context.clock().millis());
              sql.update(
                  "INSERT INTO market_report (id, format, title, sha256, result, name, caller,"
                      + " author, saved_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  id,
                  FORMAT,
                  title,
                  sha256,
                  Json.compact(result),
                  name,
                  caller.id(),
                  author,
                  now.toEpochMilli());
              return new Entry(id, title, name, author, now);
            });
  }

  private static Entry entry(Row row) {
    return new Entry(
        row.text("id"),
        row.text("title"),
        row.textOrNull("name"),
        row.textOrNull("author"),
        row.instantOrNull("saved_at"));
  }

  /** Absent if the report's revision is gone. */
  private @Nullable Period periodOf(JsonNode result) {
    try {
      Query query =
          studyContext
              .get()
              .query(
                  result.path("query"),
                  result.at("/reproducibility_key/dataset_revision").asString(""));
      List<Partition> months =
          query.symbols().stream()
              .flatMap(
                  it ->
                      query
                          .revision()
                          .partitions(it, DataKind.KLINES, query.from(), query.to())
                          .stream())
              .toList();
      return months.isEmpty()
          ? null
          : new Period(
              EpochMinutes.text(
                  Math.max(
                      query.from(),
                      months.stream().mapToInt(Partition::first).min().orElseThrow())),
              EpochMinutes.text(
                  Math.min(
                      query.to(), months.stream().mapToInt(Partition::last).max().orElseThrow())));
    } catch (ToolError _) {
      return null;
    }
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
                List.of("Report", "Name", "Saved", "Study"),
                found.reports(),
                it ->
                    List.of(
                        Tone.CODE.of(it.hash8()),
                        Tone.PLAIN.of(requireNonNullElse(it.name(), "")),
                        Tone.PLAIN.of(
                            it.savedAt() == null
                                ? ""
                                : it.savedAt().toString().substring(0, 10)
                                    + (it.author() == null ? "" : " by " + it.author())),
                        Tone.PLAIN.of(it.title())));
  }

  private Found find(Wanted input) {
    if (input.hash8() == null) {
      return Found.listing(
          context
              .database()
              .list(
                  "SELECT id, title, name, author, saved_at FROM market_report ORDER BY"
                      + " coalesce(saved_at, 0) DESC, id",
                  SavedReportTools::entry));
    }
    return context
        .database()
        .first(
            "SELECT * FROM market_report WHERE id = ?",
            row -> open(row, input.full()),
            input.hash8())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No report has this id. Save one with `selvedge market run FILE --report"
                        + " OUT.html`."));
  }

  private Found open(Row row, boolean whole) {
    JsonNode result = Json.parse(row.text("result"), "The report");
    return new Found(
        null,
        row.text("id"),
        row.text("title"),
        row.textOrNull("name"),
        row.textOrNull("author"),
        row.instantOrNull("saved_at"),
        periodOf(result),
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
