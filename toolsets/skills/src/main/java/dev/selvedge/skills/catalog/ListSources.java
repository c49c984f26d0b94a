package dev.selvedge.skills.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.sources.SkippedFile;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists where the catalog's skills come from. */
public final class ListSources {
  record Item(
      @Doc("The source's name") String source,
      @Doc("How it is read") Origin.Kind kind,
      @Doc("Its path or URL; for a dump, that of its first file") @Untrusted String location,
      @Doc("The branch, tag or commit that it follows, if one was given") @Nullable String ref,
      @Doc("The commit that was last read") @Nullable String commit,
      @Doc("How many skills it has") long skills,
      @Doc("How many of those are withheld") long withheld,
      @Doc("What was left out of it") List<SkippedFile> skipped,
      @Doc("When it was last read") Instant syncedAt,
      @Doc("Why the last sync failed, if it did") @Untrusted @Nullable String error) {}

  record Output(@Doc("The sources, by name") List<Item> sources) {}

  private final Supplier<Catalog> catalog;

  public ListSources(Supplier<Catalog> catalog) {
    this.catalog = catalog;
  }

  public Tool<?, ?> tool() {
    return Tool.named("list_skill_sources", Tool.NoInput.class, Output.class)
        .description(
            "Lists the catalog's sources, with their commits and how their last sync went.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .command("skills sources", "List the catalog's sources.", "skills sources")
        .view(ListSources::view)
        .handler((_, _) -> list());
  }

  public static DoctorCheck check(Catalog catalog) {
    List<Source> sources = catalog.sources();
    String holds =
        Units.count(catalog.count(null, null), "skill")
            + " from "
            + Units.count(sources.size(), "source");
    long failed = sources.stream().filter(source -> source.error() != null).count();
    if (failed > 0) {
      return DoctorCheck.warning(
          "catalog",
          holds + "; the last sync failed for " + failed + ". `selvedge skills sources` says why.");
    }
    return DoctorCheck.ok(
        "catalog",
        holds + (sources.size() == 1 ? "; add more with `selvedge skills add starter`" : ""));
  }

  private Output list() {
    Map<String, Catalog.Counts> counts = catalog.get().countsBySource();
    return new Output(
        catalog.get().sources().stream()
            .map(
                source -> {
                  Catalog.Counts count =
                      counts.getOrDefault(source.name(), new Catalog.Counts(0, 0));
                  return new Item(
                      source.name(),
                      source.origin().kind(),
                      source.origin().location(),
                      source.origin().ref(),
                      source.commit(),
                      count.skills(),
                      count.withheld(),
                      source.skipped(),
                      source.syncedAt(),
                      source.error());
                })
            .toList());
  }

  private static View view(Output output) {
    View view =
        new View()
            .table(
                List.of("SOURCE", "KIND", "REF", "SKILLS", "WITHHELD", "COMMIT", "SYNCED"),
                output.sources(),
                item ->
                    List.of(
                        Tone.STRONG.of(item.source()),
                        Tone.PLAIN.of(JsonShape.nameOf(item.kind())),
                        Tone.PLAIN.of(requireNonNullElse(item.ref(), "-")),
                        Tone.PLAIN.of(Units.number(item.skills())),
                        (item.withheld() > 0 ? Tone.BAD : Tone.FAINT)
                            .of(Units.number(item.withheld())),
                        Tone.FAINT.of(
                            item.commit() == null
                                ? "-"
                                : Skill.shortCommit(item.commit())
                                    + (item.kind() == Origin.Kind.DUMP ? " (claimed)" : "")),
                        Tone.PLAIN.of(item.syncedAt().truncatedTo(ChronoUnit.SECONDS).toString())));
    output.sources().stream()
        .filter(item -> item.error() != null)
        .forEach(
            item ->
                view.line(
                    Tone.BAD.of(item.source() + " failed to sync: "),
                    Tone.PLAIN.of(requireNonNull(item.error()))));
    return view;
  }
}
