package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Verdict;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.cli.Wiring;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.intake.CatalogMaintenance;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.skills.source.Origin;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A home opened inside the benchmark, with the parts of the search within reach. */
final class InProcessHome implements AutoCloseable {
  /** A skill as the index holds it. */
  record Indexed(Skill skill, SearchDocument entry) {}

  final Core core;
  final ToolsetContext context;
  final Catalog catalog;
  final Encoders encoders;
  final SkillIndex index;

  InProcessHome(BenchContext bench, Path home) {
    Map<String, ToolsetContext> contexts = new HashMap<>();
    Function<NamedToolset, NamedToolset> watched =
        part ->
            new NamedToolset(
                part.name(),
                given -> {
                  contexts.put(part.name(), given);
                  return part.factory().apply(given);
                });
    core =
        Core.start(
            bench.environment(home),
            Wiring.parts().stream().map(watched).toArray(NamedToolset[]::new));
    context = requireNonNull(contexts.get("skills"));
    Catalog opened = CatalogMaintenance.openCatalog(context);
    catalog = opened;
    encoders = new Encoders(context);
    index = new SkillIndex(context, () -> opened, encoders, () -> false);
  }

  Finder finder(Weights weights) {
    return new Finder(context, () -> catalog, index, encoders, () -> weights);
  }

  /** Every added skill that may be offered, by source and path. */
  List<Indexed> skills() {
    return catalog.list(null, null, Long.MAX_VALUE, 0).parallelStream()
        .filter(
            skill ->
                skill.verdict() != Verdict.WITHHELD
                    && !skill.source().equals(Origin.BUILT_IN.name()))
        .map(skill -> new Indexed(skill, SkillDocuments.of(skill, catalog.text(skill))))
        .toList();
  }

  @Override
  public void close() {
    index.close();
    encoders.close();
    core.close();
  }
}
