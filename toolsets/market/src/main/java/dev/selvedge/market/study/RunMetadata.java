package dev.selvedge.market.study;

import dev.selvedge.api.Doc;
import dev.selvedge.market.outcome.Bonferroni;
import dev.selvedge.market.outcome.SelectedOutcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What may differ between two runs of one study. */
public record RunMetadata(
    @Doc("hit if the study was run before; only a miss uses the allowance") String cache,
    @Doc("Distinct definitions and measures that this caller has run on this revision")
        long variantsTried,
    @Doc("The measure's lift interval, widened for the variants tried")
        @Nullable List<Double> adjustedLiftInterval,
    @Doc("For a holdout: this caller's other studies that have read its dates")
        @Nullable Long holdoutSeenBy,
    @Doc("Paths of pages on the Selvedge server") Map<String, String> links,
    @Doc("What the document may not mean as it was meant") @Nullable List<String> warnings) {
  static RunMetadata of(String cache, long variantsTried, Map<String, String> links) {
    return new RunMetadata(cache, variantsTried, null, null, links, null);
  }

  RunMetadata ofHoldout(long seenBy, Map<String, String> pages) {
    return new RunMetadata(cache, variantsTried, null, seenBy, pages, warnings);
  }

  RunMetadata warning(List<String> words) {
    return words.isEmpty()
        ? this
        : new RunMetadata(cache, variantsTried, adjustedLiftInterval, holdoutSeenBy, links, words);
  }

  /** The same with a link to the report that the study was saved as. */
  public RunMetadata savedAs(String report) {
    Map<String, String> more = new LinkedHashMap<>(links);
    more.put("report", PageLinks.REPORTS + "/" + report);
    return new RunMetadata(
        cache, variantsTried, adjustedLiftInterval, holdoutSeenBy, more, warnings);
  }

  RunMetadata adjusting(@Nullable SelectedOutcome selected) {
    return new RunMetadata(
        cache,
        variantsTried,
        selected == null ? null : Bonferroni.lift(selected.matched(), variantsTried),
        holdoutSeenBy,
        links,
        warnings);
  }
}
