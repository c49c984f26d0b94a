package dev.selvedge.migrate;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.migrate.ImportItem.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports the homes of Hermes, OpenClaw and EdgeCrab. */
public record Migrate(ToolsetContext context) implements Toolset {
  record Input(
      @Doc("Only this program's home; without one, all that are found") @Positional("PROGRAM")
          @Nullable SourceProgram program,
      @Doc("The home's folder, if it is not in its usual place") @Nullable String from,
      @Doc("Only show what would be imported") boolean dryRun,
      @Doc("Replace settings, keys, SOUL.md and plugins that are here already")
          @Alias({"force", "replace"})
          boolean overwrite) {}

  record Source(
      @Doc("Whose home it is") SourceProgram program,
      @Doc("Its folder") String path,
      @Doc("What it holds") List<ImportItem> items) {}

  record Output(
      @Doc("Whether nothing was changed") boolean dryRun,
      @Doc("The homes that were read") List<Source> homes) {}

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(tool());
  }

  private Tool<?, ?> tool() {
    return Tool.named("migrate", Input.class, Output.class)
        .description(
            "Imports settings, keys, memories, skills, MCP servers and plugins from the homes of"
                + " Hermes, OpenClaw and EdgeCrab, and lists what it could not carry. It changes"
                + " nothing there.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "migrate",
            "Import a Hermes, OpenClaw or EdgeCrab home.",
            "migrate --dry-run",
            "migrate hermes --from /backup/hermes")
        .view(Migrate::view)
        .shortfall(Migrate::shortfall)
        .handler(this::migrate);
  }

  private Output migrate(Input input, Call call) {
    HomeImporter importer = new HomeImporter(context, call, input);
    List<Source> sources = new ArrayList<>();
    homes(input)
        .forEach(
            (program, folder) ->
                sources.add(
                    new Source(
                        program,
                        folder.toString(),
                        importer.carry(program.read(folder, context.environment())))));
    return new Output(input.dryRun(), sources);
  }

  private Map<SourceProgram, Path> homes(Input input) {
    Map<SourceProgram, Path> homes = new EnumMap<>(SourceProgram.class);
    if (input.from() != null) {
      Path folder = context.environment().resolve(input.from());
      if (!Files.isDirectory(folder)) {
        throw ToolError.notFound(
            "There is no folder " + folder + ". Give the program's home, such as ~/.hermes.");
      }
      homes.put(
          Optional.ofNullable(input.program())
              .or(() -> SourceProgram.of(folder))
              .orElseThrow(
                  () ->
                      ToolError.invalid(
                          "It is not clear whose home "
                              + folder
                              + " is. Name the program: hermes, openclaw or edgecrab.")),
          folder);
    } else {
      Stream.of(SourceProgram.values())
          .filter(program -> input.program() == null || program == input.program())
          .forEach(
              program ->
                  program
                      .usualHome(context.environment())
                      .ifPresent(folder -> homes.put(program, folder)));
    }
    if (homes.isEmpty()) {
      throw ToolError.notFound(
          "No home of "
              + (input.program() == null ? "Hermes, OpenClaw or EdgeCrab" : input.program().label())
              + " was found. Name its folder with --from.");
    }
    if (homes.values().stream().anyMatch(context.home()::startsWith)) {
      throw ToolError.invalid(
          "Selvedge's own home is within the one to import, which must not change. Choose another"
              + " with SELVEDGE_HOME.");
    }
    return homes;
  }

  private static Optional<ToolError> shortfall(Output output) {
    List<String> failed =
        output.homes().stream()
            .flatMap(source -> source.items().stream())
            .filter(item -> item.outcome() == Outcome.FAILED)
            .map(ImportItem::name)
            .toList();
    return failed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            ToolError.invalid(
                "Not imported: "
                    + String.join(", ", failed)
                    + ". Fix the cause and run this again; the rest is not repeated."));
  }

  private static View view(Output output) {
    View view = new View();
    for (Source source : output.homes()) {
      view.line(
          Tone.STRONG.of(source.program().label()),
          Tone.FAINT.of(" " + source.path() + (source.items().isEmpty() ? " holds nothing." : "")));
      for (Outcome outcome : Outcome.values()) {
        List<ImportItem> items =
            source.items().stream().filter(item -> item.outcome() == outcome).toList();
        if (!items.isEmpty()) {
          view.indented(2, heading(outcome, output.dryRun()));
        }
        items.forEach(
            item ->
                view.indented(
                    4,
                    Tone.FAINT.of(JsonShape.nameOf(item.kind()).replace("mcp_", "MCP ") + " "),
                    Tone.STRONG.of(item.name()),
                    Tone.PLAIN.of(item.detail().isEmpty() ? "" : ": " + item.detail())));
      }
      view.blank();
    }
    return output.dryRun()
        ? view.line("Nothing was changed. Leave out --dry-run to import.")
        : view.hint("Check the result", "selvedge doctor");
  }

  private static View.Span heading(Outcome outcome, boolean dryRun) {
    return switch (outcome) {
      case IMPORTED -> Tone.GOOD.of(dryRun ? "Would import" : "Imported");
      case PRESENT -> Tone.PLAIN.of("Here already");
      case CONFLICT -> Tone.WARNING.of("In conflict");
      case LEFT -> Tone.WARNING.of("Left behind");
      case FAILED -> Tone.BAD.of("Failed");
    };
  }
}
