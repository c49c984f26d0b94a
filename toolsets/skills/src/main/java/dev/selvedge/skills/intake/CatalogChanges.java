package dev.selvedge.skills.intake;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.source.UnreachableSource;
import dev.selvedge.sources.SkippedFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** What an add, a sync or a removal did to the catalog. */
public record CatalogChanges(
    @Doc("How many skills are new") long added,
    @Doc("How many have new content") long updated,
    @Doc("How many are gone") long removed,
    @Doc("How many are as they were") long unchanged,
    @Doc("How many of these sources' skills are withheld, by their audit or by policy")
        long withheld,
    @Doc("The sources that were read or removed") List<String> sources,
    @Doc("Files that were left out, each with its reason") List<SkippedFile> skipped,
    @Doc("Sources that could not be read; their last good state is kept")
        List<UnreachableSource> failed) {
  private static final int SKIPS_SHOWN = 20;

  static CatalogChanges failure(UnreachableSource source) {
    return new CatalogChanges(0, 0, 0, 0, 0, List.of(), List.of(), List.of(source));
  }

  static CatalogChanges skipping(List<SkippedFile> skipped) {
    return new CatalogChanges(0, 0, 0, 0, 0, List.of(), skipped, List.of());
  }

  CatalogChanges withholding(long count) {
    return new CatalogChanges(added, updated, removed, unchanged, count, sources, skipped, failed);
  }

  static CatalogChanges sum(List<CatalogChanges> parts) {
    return new CatalogChanges(
        total(parts, CatalogChanges::added),
        total(parts, CatalogChanges::updated),
        total(parts, CatalogChanges::removed),
        total(parts, CatalogChanges::unchanged),
        total(parts, CatalogChanges::withheld),
        all(parts, CatalogChanges::sources),
        all(parts, CatalogChanges::skipped),
        all(parts, CatalogChanges::failed));
  }

  private static long total(List<CatalogChanges> parts, ToLongFunction<CatalogChanges> count) {
    return parts.stream().mapToLong(count).sum();
  }

  private static <T> List<T> all(
      List<CatalogChanges> parts, Function<CatalogChanges, List<T>> items) {
    return parts.stream().flatMap(part -> items.apply(part).stream()).toList();
  }

  /** When every source failed there is nothing to report but the failure. */
  CatalogChanges unlessAllFailed() {
    if (failed.isEmpty() || !sources.isEmpty() || !skipped.isEmpty()) {
      return this;
    }
    UnreachableSource first = failed.getFirst();
    String others =
        failed.size() == 1
            ? ""
            : " " + Units.count(failed.size() - 1L, "other source") + " failed too.";
    throw new ToolError(
            first.toError().code(),
            (first.reason().contains(first.source()) ? "" : first.source() + ": ")
                + first.reason()
                + others)
        .withDetails(this);
  }

  public Optional<ToolError> shortfall() {
    return failed.stream()
        .findFirst()
        .map(
            first ->
                new ToolError(
                    first.toError().code(),
                    Units.count(failed.size(), "source")
                        + " could not be read, starting with "
                        + first.source()
                        + ". The others are done."));
  }

  View view() {
    View view =
        new View()
            .line(
                Tone.STRONG.of(Units.count(added, "skill") + " added"),
                Tone.PLAIN.of(
                    ", "
                        + Units.number(updated)
                        + " updated, "
                        + Units.number(removed)
                        + " removed and "
                        + Units.number(unchanged)
                        + " unchanged, in "
                        + (sources.size() == 1
                            ? sources.getFirst()
                            : Units.count(sources.size(), "source"))
                        + "."));
    skipped.stream()
        .limit(SKIPS_SHOWN)
        .forEach(
            skip ->
                view.line(
                        Tone.WARNING.of("skipped "),
                        Tone.STRONG.of(
                            (sources.size() > 1 && !skip.source().isEmpty()
                                    ? skip.source() + ":"
                                    : "")
                                + skip.path()))
                    .indented(2, Tone.PLAIN.of(skip.reason())));
    if (skipped.size() > SKIPS_SHOWN) {
      view.hint(
          Units.number(skipped.size() - (long) SKIPS_SHOWN) + " more were skipped; see all",
          "selvedge skills sources -o json");
    }
    failed.forEach(
        failure ->
            view.line(Tone.BAD.of("failed "), Tone.STRONG.of(failure.source()))
                .indented(2, Tone.PLAIN.of(failure.reason())));
    return withheld > 0
        ? view.hint(
            Units.number(withheld) + " withheld by the audit or by policy; see which",
            "selvedge skills list --verdict withheld")
        : view;
  }
}
