package dev.selvedge.skills.intake;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.source.Origin;
import dev.selvedge.skills.source.SourceRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the catalog's sources again. */
public final class SyncSources {
  record Input(
      @Doc("The sources to sync; all of them if none is given") @Positional("SOURCE")
          List<String> sources,
      @Doc("Read even the sources that seem unchanged") boolean force) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SourceImporter intake;

  public SyncSources(ToolsetContext context, Supplier<Catalog> catalog, SourceImporter intake) {
    this.context = context;
    this.catalog = catalog;
    this.intake = intake;
  }

  public Tool<?, ?> tool() {
    return Tool.named("sync_skills", Input.class, CatalogChanges.class)
        .description(
            "Brings sources up to date, dropping skills that were deleted upstream. A source that"
                + " cannot be read keeps its last good state.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.OPEN_WORLD, Trait.IDEMPOTENT)
        .command(
            "skills sync",
            "Fetch what has changed in the catalog's sources.",
            "skills sync",
            "skills sync anthropics/skills")
        .view(CatalogChanges::view)
        .shortfall(CatalogChanges::shortfall)
        .handler(this::sync);
  }

  private CatalogChanges sync(Input input, Call call) {
    Stream<Source> chosen =
        input.sources().isEmpty()
            ? catalog.get().sources().stream()
                .filter(source -> input.force() || !source.isBuiltIn())
            : input.sources().stream()
                .flatMap(
                    typed -> catalog.get().sourcesMeantBy(typed, context.environment()).stream());
    Map<Origin, Set<String>> byOrigin =
        chosen.collect(
            Collectors.groupingBy(
                Source::origin,
                LinkedHashMap::new,
                Collectors.mapping(Source::name, Collectors.toSet())));
    return intake
        .take(
            byOrigin.entrySet().stream()
                .map(each -> again(each.getKey(), each.getValue().iterator().next()))
                .toList(),
            input.force(),
            (origin, source) -> requireNonNull(byOrigin.get(origin)).contains(source),
            call.progress())
        .unlessAllFailed();
  }

  private SourceRequest again(Origin origin, String source) {
    return SourceRequest.again(
        origin,
        catalog.get().source(source).map(Source::sealedAddress).orElse(null),
        context.secrets());
  }
}
