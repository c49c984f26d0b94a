package dev.selvedge.market.study;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.outcome.SelectedOutcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scans that each caller has run. */
public final class RunHistory {
  /** One scan. Its outcome, rate and lift are absent if it had no measure. */
  public record Run(
      @Doc("The last part of its meta.links.scan") String scan,
      Instant at,
      String condition,
      String scope,
      long occurrences,
      @Nullable String outcome,
      @Nullable Double rate,
      @Nullable Double lift) {}

  /** The latest first. */
  public record Runs(List<Run> runs) {}

  private static final int MOST_KEPT = 200;

  private RunHistory() {}

  static void note(StudyContext studyContext, Caller caller, String link, ScanResult scan) {
    if (studyContext
            .database()
            .number(
                "SELECT count(*) FROM market_run WHERE caller = ? AND link = ?", caller.id(), link)
        > 0) {
      return;
    }
    SelectedOutcome selected = scan.selectedOutcome();
    Run run =
        new Run(
            link,
            studyContext.now(),
            PlainWords.condition(scan.query()),
            PlainWords.scope(scan.query()),
            scan.counts().totalMatching(),
            selected == null ? null : selected.measure().describe(),
            selected == null ? null : selected.matched().rate(),
            selected == null ? null : selected.matched().lift());
    BestEffortWrite.attempt(
        () ->
            studyContext
                .database()
                .change(
                    sql -> {
                      sql.update(
                          "INSERT INTO market_run (caller, link, run) VALUES (?, ?, ?) ON CONFLICT"
                              + " DO NOTHING",
                          caller.id(),
                          link,
                          Json.compact(run));
                      sql.update(
                          "DELETE FROM market_run WHERE caller = ? AND id NOT IN (SELECT id FROM"
                              + " market_run WHERE caller = ? ORDER BY id DESC LIMIT ?)",
                          caller.id(),
                          caller.id(),
                          MOST_KEPT);
                    }));
  }

  public static Tool<?, ?> tool(ToolsetContext context) {
    return MarketListTools.free(
            "list_market_runs",
            Tool.NoInput.class,
            Runs.class,
            "Lists the last 200 scans that the caller has run.")
        .traits(Trait.NOT_FOR_MODELS)
        .command("market history", "List the scans that you have run.", "market history")
        .view(
            it ->
                new View()
                    .table(
                        List.of("Condition", "Markets", "Outcome", "Occurrences", "Rate", "Lift"),
                        it.runs(),
                        run ->
                            Stream.<String>of(
                                    run.condition(),
                                    run.scope(),
                                    requireNonNullElse(run.outcome(), ""),
                                    Units.number(run.occurrences()),
                                    ScanView.percent(run.rate()),
                                    ScanView.times(run.lift()))
                                .map(Tone.PLAIN::of)
                                .toList()))
        .handler(
            (_, call) ->
                new Runs(
                    context
                        .database()
                        .list(
                            "SELECT run FROM market_run WHERE caller = ? ORDER BY id DESC",
                            row -> Json.read(row.text("run"), Run.class),
                            call.caller().id())));
  }
}
