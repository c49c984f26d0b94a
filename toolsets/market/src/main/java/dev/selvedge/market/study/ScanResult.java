package dev.selvedge.market.study;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Doc;
import dev.selvedge.market.outcome.OutcomeSummary;
import dev.selvedge.market.outcome.SelectedOutcome;
import dev.selvedge.market.query.Query;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A scan's result, whole or as a view of it. */
public record ScanResult(
    String resultEncoding,
    @Doc("The document in its canonical form") JsonNode query,
    @Doc("The same key always gives the same bytes, apart from meta") Query.Key reproducibilityKey,
    Query.Rule occurrenceRule,
    Counts counts,
    @Nullable Map<String, Matching> countsBySymbol,
    @Nullable List<Coverage> predicateCoverage,
    @Doc("Examples, never a denominator") @Nullable List<Occurrence> occurrences,
    @Nullable Map<String, Map<String, Double>> outcomes,
    @Doc("Over all occurrences; for a cohort, the treatment")
        @Nullable OutcomeSummary outcomesSummary,
    @Doc("Every minute of the same markets and period, matches included")
        @Nullable Baseline baseline,
    @Nullable SelectedOutcome selectedOutcome,
    @Nullable Distribution distribution,
    @Nullable List<Example> representatives,
    Page page,
    List<String> notes,
    @Nullable Projection projection,
    @Nullable RunMetadata meta) {
  /** Eligible and excluded minutes add up to the total. */
  public record Counts(
      long totalMatching,
      int symbolsScanned,
      long totalSymbolBuckets,
      long eligibleSymbolBuckets,
      long excludedSymbolBuckets,
      long excludedSymbolDays,
      long predicateTrueBuckets,
      int symbolsWithMatches,
      int daysWithMatches,
      int mostInOneSymbol,
      int mostInOneDay,
      @Doc("The minutes in a bucket, if more than one") @Nullable Integer barMinutes) {
    /** What a bucket is to a person. */
    public String noun() {
      return barMinutes == null ? "minute" : "bar";
    }
  }

  /** One symbol's occurrences. */
  public record Matching(int totalMatching) {}

  /** The minutes in which a feature could be read. */
  public record Coverage(String field, long present, long absent) {}

  /** One match. */
  public record Occurrence(
      String id,
      String symbol,
      String anchorTime,
      Map<String, JsonNode> setup,
      List<Evidence> evidence) {}

  /** A clause beside the reading that met it. */
  public record Evidence(String field, String operator, JsonNode queryValue, JsonNode storeValue) {}

  /** The unconditional reference. */
  public record Baseline(long anchors, @Nullable Map<String, OutcomeSummary.Metric> metrics) {}

  /** The counts in the ladder's 28 buckets, from the deepest fall to the highest rise. */
  public record Distribution(String metric, List<Long> matched, List<Long> reference) {
    public String horizon() {
      return metric.replace("fwd_ret_", "");
    }

    /** Both sides must still have their histograms. */
    public static Distribution of(String metric, OutcomeSummary matched, Baseline reference) {
      return new Distribution(
          metric,
          counts(matched.metrics(), metric),
          counts(requireNonNull(reference.metrics()), metric));
    }

    private static List<Long> counts(Map<String, OutcomeSummary.Metric> metrics, String name) {
      return requireNonNull(requireNonNull(metrics.get(name)).buckets()).stream()
          .map(OutcomeSummary.Bin::count)
          .toList();
    }
  }

  /** An occurrence that stands for an extreme or the middle. */
  public record Example(String role, String symbol, String anchorTime, double value) {}

  /** {@code cursor} is absent on the last page. */
  public record Page(int limit, @Nullable String cursor) {}

  /** What a view left out. */
  public record Projection(String etag, boolean notModified, List<String> removed) {
    /** Whether the caller holds a view already. The tag may come quoted or weak, as in HTTP. */
    public static boolean isHeld(String etag, @Nullable String given) {
      return given != null && given.replaceAll("^W/|\"", "").equals(etag);
    }

    public static Projection held(String etag) {
      return new Projection(etag, true, List.of("all that you already hold"));
    }
  }

  /** The same with one run's meta, and without what the caller holds already, if anything. */
  public ScanResult with(RunMetadata run, @Nullable String heldTag) {
    Projection shown = requireNonNull(projection);
    boolean held = Projection.isHeld(shown.etag(), heldTag);
    return new ScanResult(
        resultEncoding,
        query,
        reproducibilityKey,
        occurrenceRule,
        counts,
        held ? null : countsBySymbol,
        held ? null : predicateCoverage,
        held ? null : occurrences,
        held ? null : outcomes,
        held ? null : outcomesSummary,
        held ? null : baseline,
        held ? null : selectedOutcome,
        held ? null : distribution,
        held ? null : representatives,
        page,
        held ? List.of() : notes,
        held ? Projection.held(shown.etag()) : shown,
        run);
  }
}
