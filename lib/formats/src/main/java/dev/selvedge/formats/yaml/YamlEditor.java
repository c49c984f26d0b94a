package dev.selvedge.formats.yaml;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes one value in YAML text and leaves every other character, comments included, alone. */
public final class YamlEditor {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null|true|false)$)[A-Za-z/][\\w./@-]*(?::[\\w./@-]+)*");

  private final String text;
  private final JsonNode value;

  private YamlEditor(String text, JsonNode value) {
    this.text = text;
    this.value = value;
  }

  /** Sets the value at a path of keys, in text that messages call {@code name}. */
  public static String set(String text, String name, List<String> path, JsonNode value) {
    String ended = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    Yaml before = Yaml.parse(ended, name);
    YamlEditor editor = new YamlEditor(ended, value);
    String edited =
        before.root().orElse(null) instanceof MappingNode root
            ? editor.within(root, before.tree(), path)
            : ended + editor.lines(path, 0);
    if (!Json.compact(Yaml.parse(edited, name).tree())
        .equals(Json.compact(with(before.tree(), path, value)))) {
      throw ToolError.conflict(
          name + " uses YAML that cannot be changed safely here. Edit it by hand.");
    }
    return edited;
  }

  /** Removes the entry at a path of keys, if there is one, with any mapping that this empties. */
  public static String remove(String text, String name, List<String> path) {
    String ended = text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    Yaml before = Yaml.parse(ended, name);
    JsonNode wanted = without(before.tree(), path);
    if (wanted.equals(before.tree()) || !(before.root().orElse(null) instanceof MappingNode root)) {
      return text;
    }
    String edited = new YamlEditor(ended, wanted).cut(root, wanted, path);
    if (!Yaml.parse(edited, name).tree().properties().equals(wanted.properties())) {
      throw ToolError.conflict(
          name + " uses YAML that cannot be changed safely here. Edit it by hand.");
    }
    return edited;
  }

  /** A whole document, with each mapping as a block. */
  public static String write(ObjectNode tree) {
    StringBuilder text = new StringBuilder();
    tree.forEachEntry(
        (key, value) ->
            text.append(scalar(Json.tree(key)))
                .append(
                    value instanceof ObjectNode inner && !inner.isEmpty()
                        ? ":\n" + write(inner).indent(2)
                        : ": " + scalar(value) + "\n"));
    return text.toString();
  }

  /** {@code left} is what the mapping holds afterwards. */
  private String cut(MappingNode mapping, JsonNode left, List<String> path) {
    if (mapping.getFlowStyle() == FlowStyle.FLOW) {
      return splice(offset(mapping.getStartMark()), end(mapping), Json.compact(left));
    }
    Optional<NodeTuple> entry = Yaml.entry(mapping, path.getFirst());
    if (entry.isEmpty()) {
      return text;
    }
    if (left.has(path.getFirst()) && entry.get().getValueNode() instanceof MappingNode inner) {
      return cut(inner, left.path(path.getFirst()), path.subList(1, path.size()));
    }
    int start = offset(entry.get().getKeyNode().getStartMark());
    int end = Math.max(start + 1, end(entry.get().getValueNode()));
    return splice(text.lastIndexOf('\n', start) + 1, text.indexOf('\n', end - 1) + 1, "");
  }

  private static JsonNode without(JsonNode tree, List<String> path) {
    String key = path.getFirst();
    if (!(tree instanceof ObjectNode object) || !object.has(key)) {
      return tree;
    }
    if (path.size() == 1) {
      return object.deepCopy().without(key);
    }
    JsonNode inner = without(object.path(key), path.subList(1, path.size()));
    return inner.isEmpty() && !inner.equals(object.path(key))
        ? object.deepCopy().without(key)
        : object.deepCopy().set(key, inner);
  }

  private String within(MappingNode mapping, JsonNode tree, List<String> path) {
    if (mapping.getFlowStyle() == FlowStyle.FLOW) {
      return splice(
          offset(mapping.getStartMark()), end(mapping), Json.compact(with(tree, path, value)));
    }
    int indent =
        mapping.getValue().getFirst().getKeyNode().getStartMark().orElseThrow().getColumn();
    Optional<NodeTuple> entry = Yaml.entry(mapping, path.getFirst());
    if (entry.isEmpty()) {
      int nextLine = text.indexOf('\n', end(mapping) - 1) + 1;
      return splice(nextLine, nextLine, lines(path, indent));
    }
    if (path.size() > 1 && entry.get().getValueNode() instanceof MappingNode inner) {
      return within(inner, tree.path(path.getFirst()), path.subList(1, path.size()));
    }
    int end = end(entry.get().getValueNode());
    return splice(
        offset(entry.get().getKeyNode().getStartMark()),
        text.charAt(end - 1) == '\n' ? end - 1 : end,
        lines(path, indent).strip());
  }

  private String lines(List<String> path, int indent) {
    String key = " ".repeat(indent) + scalar(Json.tree(path.getFirst())) + ":";
    return path.size() == 1
        ? key + " " + scalar(value) + "\n"
        : key + "\n" + lines(path.subList(1, path.size()), indent + 2);
  }

  private static String scalar(JsonNode node) {
    return node.isString() && PLAIN.matcher(node.asString()).matches()
        ? node.asString()
        : Json.compact(node);
  }

  private static JsonNode with(JsonNode tree, List<String> path, JsonNode value) {
    if (path.isEmpty()) {
      return value;
    }
    ObjectNode copy = tree instanceof ObjectNode object ? object.deepCopy() : Json.object();
    return copy.set(
        path.getFirst(), with(tree.path(path.getFirst()), path.subList(1, path.size()), value));
  }

  /** A block's own end mark lies past the comments that follow it, so its last value's is used. */
  private int end(Node node) {
    if (node instanceof CollectionNode<?> collection
        && collection.getFlowStyle() == FlowStyle.BLOCK) {
      return end(
          node instanceof SequenceNode list
              ? list.getValue().getLast()
              : ((MappingNode) node).getValue().getLast().getValueNode());
    }
    return offset(node.getEndMark());
  }

  private int offset(Optional<Mark> mark) {
    return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
  }

  private String splice(int start, int end, String replacement) {
    return text.substring(0, start) + replacement + text.substring(end);
  }
}
