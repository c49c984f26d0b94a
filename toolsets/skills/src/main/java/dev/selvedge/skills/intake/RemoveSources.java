package dev.selvedge.skills.intake;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Source;
import java.util.List;
import java.util.function.Supplier;

/** Takes sources, with their skills, out of the catalog. */
public final class RemoveSources {
  record Input(
      @Doc("A name from `skills sources`, or the path or URL that was added")
          @Positional("SOURCE")
          @Range(min = 1)
          List<String> sources) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SourceImporter intake;

  public RemoveSources(ToolsetContext context, Supplier<Catalog> catalog, SourceImporter intake) {
    this.context = context;
    this.catalog = catalog;
    this.intake = intake;
  }

  public Tool<?, ?> tool() {
    return Tool.named("remove_skills", Input.class, CatalogChanges.class)
        .description(
            "Removes sources and their skills from the catalog. The sources themselves are not"
                + " touched.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .command(
            "skills remove",
            "Remove sources and their skills from the catalog.",
            "skills remove anthropics/skills")
        .text(
            changes ->
                "Removed "
                    + Units.count(changes.removed(), "skill")
                    + " of "
                    + (changes.sources().size() == 1
                        ? changes.sources().getFirst()
                        : Units.count(changes.sources().size(), "source"))
                    + ".")
        .handler(this::remove);
  }

  private CatalogChanges remove(Input input, Call call) {
    List<Source> sources =
        input.sources().stream()
            .flatMap(typed -> catalog.get().sourcesMeantBy(typed, context.environment()).stream())
            .distinct()
            .toList();
    if (sources.stream().anyMatch(Source::isBuiltIn)) {
      throw ToolError.invalid("The built-in skills are part of Selvedge and cannot be removed.");
    }
    return intake.remove(sources, call.progress());
  }
}
