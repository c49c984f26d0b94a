package dev.selvedge.formats.yaml;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ExactNumbers;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.CoreSchema;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** One YAML document as a JSON tree, with the line of each field. No tag builds an object. */
public final class Yaml {
  /** How many values aliases may add to a document, beyond one for each of its characters. */
  private static final int ALIAS_ALLOWANCE = 100_000;

  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** A key that one mapping gives twice. The later value stands. */
  public record Repeat(String path, int line) {}

  private final String name;
  private final @Nullable Node root;
  private final List<Repeat> repeats = new ArrayList<>();
  private final JsonNode tree;
  private long valuesLeft;

  private Yaml(String text, String name) {
    this.name = name;
    this.root = compose(text, name).orElse(null);
    this.valuesLeft = text.length() + (long) ALIAS_ALLOWANCE;
    this.tree = root == null ? NODES.nullNode() : convert(root, "", 0);
  }

  /** Parses text that messages call {@code name}. An empty document is JSON's null. */
  public static Yaml parse(String text, String name) {
    return new Yaml(text, name);
  }

  public JsonNode tree() {
    return tree;
  }

  public List<Repeat> repeats() {
    return List.copyOf(repeats);
  }

  /** Binds the document strictly. A refusal names the document, the line and the field. */
  public <T> T bind(Class<T> type) {
    refuseRepeats();
    try {
      return Json.bind(tree, type);
    } catch (ToolError e) {
      throw locate(e);
    }
  }

  public void refuseRepeats() {
    if (!repeats.isEmpty()) {
      Repeat repeat = repeats.getFirst();
      throw ToolError.invalid(
          name
              + ", line "
              + repeat.line()
              + ": '"
              + repeat.path()
              + "' is given twice. Keep one of them.");
    }
  }

  /** Adds the document's name and line to a {@link Binder}'s refusal. */
  public ToolError locate(ToolError refusal) {
    String line =
        refusal.details().orElse(null) instanceof Binder.Misfit misfit
            ? ", line " + lineOf(misfit.field())
            : "";
    return new ToolError(refusal.code(), name + line + ": " + refusal.getMessage(), refusal);
  }

  /** The line, from 1, of a path such as {@code a.b[2]}, or of as much of it as there is. */
  public int lineOf(String path) {
    Node node = root;
    int line = 1;
    for (String step : path.replace("]", "").split("[.\\[]", -1)) {
      if (node instanceof MappingNode mapping) {
        Optional<NodeTuple> entry = entry(mapping, step);
        node = entry.map(NodeTuple::getValueNode).orElse(null);
        line = entry.isPresent() ? line(entry.get().getKeyNode()) : line;
      } else if (node instanceof SequenceNode list
          && step.matches("\\d{1,9}")
          && Integer.parseInt(step) < list.getValue().size()) {
        node = list.getValue().get(Integer.parseInt(step));
        line = line(node);
      }
    }
    return line;
  }

  Optional<Node> root() {
    return Optional.ofNullable(root);
  }

  static Optional<NodeTuple> entry(MappingNode mapping, String key) {
    return mapping.getValue().reversed().stream()
        .filter(
            entry ->
                entry.getKeyNode() instanceof ScalarNode scalar && scalar.getValue().equals(key))
        .findFirst();
  }

  private static Optional<Node> compose(String text, String name) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(Integer.MAX_VALUE)
            .setMaxAliasesForCollections(ALIAS_ALLOWANCE)
            .setBufferSize(Math.max(text.length() + 1, 16))
            .build();
    try {
      return new Composer(settings, new ShallowParser(settings, text, name)).getSingleNode();
    } catch (MarkedYamlEngineException e) {
      String line = e.getProblemMark().map(mark -> ", line " + (mark.getLine() + 1)).orElse("");
      throw new ToolError(
          ErrorCode.VALIDATION,
          name
              + line
              + ": not valid YAML ("
              + e.getProblem()
              + "). "
              + advice(text, String.valueOf(e.getProblem())),
          e);
    } catch (YamlEngineException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.VALIDATION, name + " is not valid YAML (" + e.getMessage() + ").", e);
    }
  }

  private static String advice(String text, String problem) {
    if (text.stripLeading().startsWith("```")) {
      return "Remove the lines of ``` around it.";
    }
    if (problem.contains("another document")) {
      return "Put what follows the --- in a file of its own.";
    }
    if (problem.contains("(TAB)")) {
      return "Indent with spaces, not tabs.";
    }
    return text.contains(":\u00a0")
        ? "A colon is followed by a non-breaking space; retype it as a plain one."
        : "Check the indentation and quotes there.";
  }

  private JsonNode convert(Node node, String path, int depth) {
    if (depth > Json.MAX_DEPTH) {
      throw tooDeep(name);
    }
    if (--valuesLeft < 0) {
      throw ToolError.tooLarge(name + " repeats too much through aliases. Write the values out.");
    }
    return switch (node) {
      case ScalarNode scalar -> scalar(scalar);
      case SequenceNode list ->
          NODES
              .arrayNode()
              .addAll(
                  list.getValue().stream().map(item -> convert(item, path, depth + 1)).toList());
      case MappingNode mapping -> mapping(mapping, path, depth);
      default -> NODES.nullNode();
    };
  }

  private ObjectNode mapping(MappingNode mapping, String path, int depth) {
    ObjectNode object = NODES.objectNode();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw ToolError.invalid(
            name
                + ", line "
                + line(entry.getKeyNode())
                + ": a key must be plain text. Put quotes around a value that starts with '{' or"
                + " '['.");
      }
      String at = path.isEmpty() ? key.getValue() : path + "." + key.getValue();
      if (object.replace(key.getValue(), convert(entry.getValueNode(), at, depth + 1)) != null) {
        repeats.add(new Repeat(at, line(key)));
      }
    }
    return object;
  }

  /** A number stays text unless it would be written back the same, so 1.10 and 007 survive. */
  private static JsonNode scalar(ScalarNode scalar) {
    String text = scalar.getValue();
    Tag tag = scalar.getTag();
    if (tag.equals(Tag.NULL)) {
      return NODES.nullNode();
    }
    if (tag.equals(Tag.BOOL)) {
      return NODES.booleanNode(Boolean.parseBoolean(text));
    }
    if (tag.equals(Tag.INT) && text.matches("0|-?[1-9]\\d{0,17}")) {
      long number = Long.parseLong(text);
      return number == (int) number ? NODES.numberNode((int) number) : NODES.numberNode(number);
    }
    if (tag.equals(Tag.FLOAT) && text.matches("-?(0|[1-9]\\d{0,30})\\.\\d{1,30}")) {
      return NODES.numberNode(ExactNumbers.decimal(text));
    }
    if (tag.equals(Tag.INT) && text.matches("-?[1-9]\\d{18,999}")) {
      return NODES.numberNode(new BigInteger(text));
    }
    return NODES.stringNode(text);
  }

  private static int line(Node node) {
    return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
  }

  private static ToolError tooDeep(String name) {
    return ToolError.tooLarge(
        name + " is nested over " + Json.MAX_DEPTH + " levels deep, or contains itself.");
  }

  /** Stops at the limit of nesting, since the composer recurses. */
  private static final class ShallowParser extends ParserImpl {
    private final String name;
    private int depth;

    ShallowParser(LoadSettings settings, String text, String name) {
      super(settings, new StreamReader(settings, text));
      this.name = name;
    }

    @Override
    public Event next() {
      Event event = super.next();
      if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof CollectionStartEvent && ++depth > Json.MAX_DEPTH) {
        throw tooDeep(name);
      }
      return event;
    }
  }
}
