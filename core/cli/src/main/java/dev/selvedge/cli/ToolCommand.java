package dev.selvedge.cli;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.UnmatchedArgumentException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The command generated from a tool: each input field is an argument or a flag. */
final class ToolCommand implements Callable<Integer> {
  private static final Pattern LIKE_A_FLAG = Pattern.compile("--[a-z][a-z-]*(=\\S*)?");

  /** Tools take their field names from several products; a person need learn only one spelling. */
  private static final List<List<String>> SYNONYMS =
      List.of(List.of("confirm", "yes", "y"), List.of("time_zone", "timezone"));

  private final Invocation invocation;
  private final Tool<?, ?> tool;
  private final CommandSpec spec = CommandSpec.wrapWithoutInspection(this);
  private final Map<Field, ArgSpec> arguments = new LinkedHashMap<>();

  ToolCommand(Invocation invocation, Tool<?, ?> tool) {
    this.invocation = invocation;
    this.tool = tool;
    for (Field field : Field.of(tool.input())) {
      ArgSpec argument =
          field
              .annotation(Positional.class)
              .<ArgSpec>map(positional -> positional(field, positional))
              .orElseGet(() -> option(field));
      arguments.put(field, argument);
      spec.add(argument);
    }
  }

  CommandSpec spec() {
    return spec;
  }

  @Override
  public Integer call() {
    ObjectNode input = Json.object();
    arguments.forEach(
        (field, argument) -> {
          if (!argument.originalStringValues().isEmpty() || !argument.stringValues().isEmpty()) {
            input.set(field.name(), valueOf(field, argument));
          }
        });
    return invocation.run(tool.name(), input);
  }

  private PositionalParamSpec positional(Field field, Positional positional) {
    boolean many = positional.words() || field.shape() instanceof JsonShape.ListOf;
    if (positional.words()) {
      // Free text may start with a dash, as a Markdown list does.
      spec.parser().unmatchedOptionsArePositionalParams(true);
    }
    return PositionalParamSpec.builder()
        .index(spec.positionalParameters().size() + (many ? "..*" : ""))
        .arity((field.isRequired() ? "1" : "0") + (many ? "..*" : "..1"))
        .required(field.isRequired())
        .type(many ? String[].class : String.class)
        .paramLabel(positional.value())
        .description(CommandTree.literal(field.description()))
        .build();
  }

  private OptionSpec option(Field field) {
    String[] names =
        Stream.of(List.of(field.name()), field.aliases(), synonymsOf(field))
            .flatMap(List::stream)
            .map(name -> (name.length() == 1 ? "-" : "--") + name.replace('_', '-'))
            .distinct()
            .toArray(String[]::new);
    OptionSpec.Builder option =
        OptionSpec.builder(names)
            .required(field.isRequired())
            .order(arguments.size())
            .description(CommandTree.literal(field.description()));
    return switch (field.shape()) {
      case JsonShape.Scalar.FLAG -> option.type(boolean.class).negatable(field.nullable()).build();
      case JsonShape.Scalar.INT, JsonShape.Scalar.LONG, JsonShape.Scalar.DECIMAL ->
          option.type(String.class).paramLabel("N").build();
      case JsonShape.Scalar.ANY, JsonShape.Scalar.ANY_OBJECT ->
          option.type(String.class).paramLabel("JSON").build();
      case JsonShape.Struct _ -> option.type(String.class).paramLabel("JSON").build();
      case JsonShape.Choice choice ->
          option
              .type(String.class)
              .paramLabel(String.join("|", choice.constants().keySet()))
              .completionCandidates(choice.constants().keySet())
              .build();
      case JsonShape.MapOf _ -> option.type(String[].class).paramLabel("NAME=VALUE").build();
      default ->
          option
              .type(field.shape() instanceof JsonShape.ListOf ? String[].class : String.class)
              .paramLabel(field.name().toUpperCase(Locale.ROOT))
              .build();
    };
  }

  private static List<String> synonymsOf(Field field) {
    return SYNONYMS.stream()
        .filter(names -> names.contains(field.name()))
        .findFirst()
        .orElse(List.of());
  }

  private JsonNode valueOf(Field field, ArgSpec argument) {
    Object value = argument.getValue();
    if (!(value instanceof String[] several)) {
      return value instanceof String text
          ? single(text, field.shape(), argument)
          : Json.tree(value);
    }
    return switch (field.shape()) {
      case JsonShape.ListOf list ->
          Json.array()
              .addAll(
                  Arrays.stream(several).map(text -> single(text, list.item(), argument)).toList());
      case JsonShape.MapOf _ -> pairs(several);
      default -> Json.tree(freeText(several));
    };
  }

  private JsonNode single(String text, JsonShape shape, ArgSpec argument) {
    boolean structured =
        shape instanceof JsonShape.Struct
            || shape == JsonShape.Scalar.ANY
            || shape == JsonShape.Scalar.ANY_OBJECT;
    return structured
        ? JsonArgument.read(
            text,
            argument instanceof OptionSpec option ? option.names()[0] : argument.paramLabel(),
            invocation)
        : Json.tree(text);
  }

  private static ObjectNode pairs(String[] pairs) {
    ObjectNode map = Json.object();
    for (String pair : pairs) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        throw new ToolError(ErrorCode.USAGE, "Write each entry as NAME=VALUE.");
      }
      map.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return map;
  }

  private String freeText(String[] words) {
    if (words.length == 1 && words[0].equals("-")) {
      return invocation.readStandardInput();
    }
    List<String> mistyped = Arrays.stream(words).filter(LIKE_A_FLAG.asMatchPredicate()).toList();
    if (!mistyped.isEmpty() && !invocation.options().rest().contains("--")) {
      throw new UnmatchedArgumentException(spec.commandLine(), mistyped);
    }
    return String.join(" ", words);
  }
}
