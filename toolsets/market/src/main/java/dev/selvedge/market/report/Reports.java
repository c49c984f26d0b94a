package dev.selvedge.market.report;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.AtomicFile;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.guide.Listings;
import dev.selvedge.market.outcome.Measure;
import dev.selvedge.market.outcome.Summary;
import dev.selvedge.market.query.Canonical;
import dev.selvedge.market.study.Lab;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.Scan;
import dev.selvedge.market.study.ScanView;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that run a study from a file, save it as a report, and read reports. */
public final class Reports {
  record Run(
      @Doc("A JSON file with a document, or with the output of `market ask`")
          @Positional("FILE")
          @LocalOnly
          String file,
      @Doc("Saves a report for get_report, and writes it to this HTML file") @LocalOnly
          @Nullable String report,
      @Doc(Lab.REVISION) @Nullable String datasetRevision) {}

  record Wanted(
      @Doc("The first 8 digits of a query's hash; without it, the reports are listed")
          @Nullable String hash8,
      @Doc("Gives every rung and row") boolean full) {}

  record Stored(int format, String sha256, JsonNode result) {}

  record Found(
      List<String> reports,
      @Nullable String integrity,
      @Nullable JsonNode result,
      @Nullable String removed) {}

  private final ToolsetContext context;
  private final RunScan scans;

  public Reports(ToolsetContext context, RunScan scans) {
    this.context = context;
    this.scans = scans;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        RunScan.metered("run_market_study", Run.class, Scan.class)
            .description("Runs the study in a file, and can save it as a report.")
            .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
            .command(
                "market run",
                "Run a study, and save its report.",
                "market run study.json --report study.html")
            .view(ScanView::of)
            .handler(this::run),
        Listings.free(
                "get_report",
                Wanted.class,
                Found.class,
                "Reads a saved market report with its definition and integrity, or lists the"
                    + " reports.")
            .budget(400_000)
            .handler((input, _) -> find(input)));
  }

  private Path folder() {
    return Folders.createPrivate(context.folder().resolve("reports"));
  }

  private Scan run(Run input, Call call) {
    JsonNode given =
        Json.parse(Texts.read(context.environment().resolve(input.file()), 1 << 20), input.file());
    Scan scan =
        scans.run(
            RunScan.Input.whole(
                given.has("document") ? given.path("document") : given,
                given.hasNonNull("measure")
                    ? Json.bind(given.path("measure"), Measure.class)
                    : null,
                input.datasetRevision()),
            call);
    if (input.report() != null) {
      JsonNode result = ((ObjectNode) Json.tree(scan)).without("meta");
      AtomicFile.write(
          folder().resolve(scan.reproducibilityKey().canonicalQueryHash().substring(0, 8)),
          Json.compact(new Stored(1, Canonical.hash(result), result)));
      AtomicFile.write(context.environment().resolve(input.report()), ScanPage.file(scan));
    }
    return scan;
  }

  private Found find(Wanted input) {
    List<String> ids =
        Stream.of(requireNonNullElse(folder().toFile().list(), new String[0]))
            .filter(it -> it.matches("[0-9a-f]{8}"))
            .sorted()
            .toList();
    String id = input.hash8();
    if (id == null) {
      return new Found(ids, null, null, null);
    }
    if (!ids.contains(id)) {
      throw ToolError.notFound(
          "No report has this id. Save one with `selvedge market run FILE --report OUT.html`.");
    }
    Stored stored = Json.read(Texts.read(folder().resolve(id), 64 << 20), Stored.class);
    String integrity =
        Canonical.hash(stored.result()).equals(stored.sha256()) ? "intact" : "altered";
    if (input.full()) {
      return new Found(List.of(id), integrity, stored.result(), null);
    }
    ObjectNode overview =
        ((ObjectNode) stored.result())
            .retain(
                "query",
                "reproducibility_key",
                "counts",
                "outcomes_summary",
                "selected_outcome",
                "notes");
    overview.set(
        "outcomes_summary",
        Json.tree(Json.bind(overview.path("outcomes_summary"), Summary.class).trimmed()));
    return new Found(List.of(id), integrity, overview, "rows, other rungs and histograms (full)");
  }
}
