package dev.selvedge.cli;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the manual's reference pages from the declarations. */
final class ReferencePages {
  private static final String GENERATED =
      "<!-- Generated from the declarations by ./dev snapshots. -->\n";

  private ReferencePages() {}

  static String tools(List<RegisteredTool> listings) {
    StringBuilder page =
        new StringBuilder(
            GENERATED
                + "# Tools\n\n"
                + "Run any of these with `selvedge call TOOL JSON`. `selvedge tools TOOL -o json`"
                + " gives its full schemas.\n");
    String toolset = "";
    for (RegisteredTool listing : listings) {
      Tool<?, ?> tool = listing.tool();
      if (!listing.toolset().equals(toolset)) {
        toolset = listing.toolset();
        page.append("\n## ").append(toolset).append('\n');
      }
      page.append("\n### ")
          .append(tool.name())
          .append("\n\n")
          .append(tool.description())
          .append("\n\nEffect: ")
          .append(JsonShape.nameOf(tool.effect()))
          .append(". Role: ")
          .append(tool.role().label())
          .append('.')
          .append(tool.is(Tool.Trait.NOT_FOR_MODELS) ? " Not offered to models." : "")
          .append(tool.is(Tool.Trait.LOCAL_ONLY) ? " Never served." : "")
          .append('\n');
      List<Field> fields = Field.of(tool.input());
      page.append(fields.isEmpty() ? "" : "\n| Input | Meaning |\n|---|---|\n");
      fields.forEach(
          field ->
              page.append(
                  row(
                      "`" + field.name() + "`" + (field.isRequired() ? " (required)" : ""),
                      field.description())));
      page.append("\nOutput: ")
          .append(
              Field.of(tool.output()).stream()
                  .map(field -> "`" + field.name() + "`")
                  .collect(joining(", ")))
          .append(".\n");
    }
    return page.toString();
  }

  static String settings(List<Setting<?>> settings) {
    return GENERATED
        + """
        # Settings

        A flag beats the environment, which beats `config.yaml` in the home. A setting's variable is its key in
        capitals after `SELVEDGE_`, with `_` for each dot: `SELVEDGE_MODEL_ROLE`.

        | Key | Default | Meaning |
        |---|---|---|
        """
        + settings.stream()
            .map(
                setting ->
                    row(
                        "`" + setting.key() + "`",
                        "`" + Json.compact(setting.fallback()) + "`",
                        setting.description()))
            .collect(joining());
  }

  static String commands(CommandLine root) {
    Set<String> global = root.getCommandSpec().optionsMap().keySet();
    return GENERATED
        + "# Commands\n\nThese flags hold for every command, before or after its name.\n"
        + arguments(root, Set.of())
        + below(root)
            .map(
                command -> {
                  String[] examples = command.getCommandSpec().usageMessage().footer();
                  return "\n## "
                      + command.getCommandSpec().qualifiedName()
                      + "\n\n"
                      + String.join(" ", command.getCommandSpec().usageMessage().description())
                      + "\n"
                      + arguments(command, global)
                      + (examples.length == 0
                          ? ""
                          : Arrays.stream(examples)
                              .map(example -> example.strip().replace("%%", "%"))
                              .collect(joining("\n", "\n```sh\n", "\n```\n")));
                })
            .collect(joining());
  }

  private static Stream<CommandLine> below(CommandLine parent) {
    return parent.getSubcommands().values().stream()
        .distinct()
        .flatMap(child -> Stream.concat(Stream.of(child), below(child)))
        .filter(command -> command.getCommandSpec().userObject() instanceof Callable);
  }

  private static String arguments(CommandLine command, Set<String> except) {
    String rows =
        Stream.<ArgSpec>concat(
                command.getCommandSpec().positionalParameters().stream(),
                command.getCommandSpec().options().stream()
                    .filter(option -> !except.contains(option.longestName())))
            .filter(argument -> !argument.hidden())
            .map(
                argument ->
                    row(
                        "`"
                            + (argument instanceof OptionSpec option
                                ? String.join(", ", option.names())
                                    + (option.arity().max() > 0 ? " " + option.paramLabel() : "")
                                : argument.paramLabel())
                            + "`",
                        String.join(" ", argument.description())))
            .collect(joining());
    return rows.isEmpty() ? "" : "\n| Argument | Meaning |\n|---|---|\n" + rows;
  }

  private static String row(String... cells) {
    return Arrays.stream(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
