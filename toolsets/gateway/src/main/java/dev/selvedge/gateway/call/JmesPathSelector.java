package dev.selvedge.gateway.call;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.http.ApiTransport;
import io.burt.jmespath.BaseRuntime;
import io.burt.jmespath.Expression;
import io.burt.jmespath.JmesPathException;
import io.burt.jmespath.JmesPathType;
import io.burt.jmespath.RuntimeConfiguration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** JMESPath over our JSON trees. */
final class JmesPathSelector extends BaseRuntime<JsonNode> {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final int MAX_VALUES = 5_000_000;

  private final Expression<JsonNode> expression;

  JmesPathSelector(String text) {
    super(
        RuntimeConfiguration.builder()
            .withSilentTypeErrors(true)
            .withFunctionRegistry(DecimalFunction.REGISTRY)
            .build());
    try {
      this.expression = compile(text);
    } catch (JmesPathException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "'select' is not valid JMESPath, so nothing was sent: "
              + e.getMessage()
              + ". An example: [].{name: name, id: id}",
          e);
    }
  }

  /** Each step of an expression can double its result, so that is measured before it is used. */
  JsonNode apply(JsonNode tree) {
    JsonNode result = expression.search(tree);
    bounded(result);
    return result;
  }

  private static void bounded(JsonNode tree) {
    Deque<JsonNode> pending = new ArrayDeque<>(List.of(tree));
    for (int seen = 0; !pending.isEmpty(); seen++) {
      if (seen > MAX_VALUES) {
        throw tooLarge();
      }
      pending.removeLast().forEach(pending::add);
    }
  }

  private static ToolError tooLarge() {
    return ToolError.tooLarge(
        "'select' makes over " + Units.number(MAX_VALUES) + " values. Narrow it.");
  }

  /** The library compares numbers as doubles, to which neighbouring 64-bit ids are the same. */
  @Override
  public int compare(JsonNode left, JsonNode right) {
    return left.isNumber() && right.isNumber()
        ? left.decimalValue().compareTo(right.decimalValue())
        : super.compare(left, right);
  }

  @Override
  public JsonNode parseString(String text) {
    return Json.parse(text, "A literal in 'select'");
  }

  @Override
  public List<JsonNode> toList(JsonNode value) {
    return value.valueStream().toList();
  }

  @Override
  public String toString(JsonNode value) {
    bounded(value);
    return value.isString() ? value.asString() : Json.compact(value);
  }

  @Override
  public @Nullable Number toNumber(JsonNode value) {
    return value.isNumber() ? value.numberValue() : null;
  }

  @Override
  public boolean isTruthy(JsonNode value) {
    return value.isContainer()
        ? !value.isEmpty()
        : value.isString() ? !value.asString().isEmpty() : value.booleanValue(!value.isNull());
  }

  @Override
  public JmesPathType typeOf(JsonNode value) {
    return value.isNull() || value.isMissingNode()
        ? JmesPathType.NULL
        : JmesPathType.valueOf(value.getNodeType().name());
  }

  @Override
  @Deprecated
  public JsonNode getProperty(JsonNode value, String name) {
    return requireNonNullElse(value.get(name), NODES.nullNode());
  }

  @Override
  public JsonNode getProperty(JsonNode value, JsonNode name) {
    return requireNonNullElse(value.get(name.asString()), NODES.nullNode());
  }

  @Override
  public Collection<JsonNode> getPropertyNames(JsonNode value) {
    return value.propertyNames().stream().map(this::createString).toList();
  }

  @Override
  public JsonNode createNull() {
    return NODES.nullNode();
  }

  @Override
  public JsonNode createArray(Collection<JsonNode> items) {
    if (items.size() > MAX_VALUES) {
      throw tooLarge();
    }
    return NODES.arrayNode().addAll(items);
  }

  @Override
  public JsonNode createString(String text) {
    if (text.length() > ApiTransport.MAX_REPLY) {
      throw tooLarge();
    }
    return NODES.stringNode(text);
  }

  @Override
  public JsonNode createBoolean(boolean flag) {
    return NODES.booleanNode(flag);
  }

  @Override
  public JsonNode createObject(Map<JsonNode, JsonNode> members) {
    ObjectNode object = NODES.objectNode();
    members.forEach((name, value) -> object.set(name.asString(), value));
    return object;
  }

  @Override
  public JsonNode createNumber(double number) {
    return number == Math.rint(number) && Math.abs(number) < 1e15
        ? createNumber((long) number)
        : Json.tree(number);
  }

  @Override
  public JsonNode createNumber(long number) {
    return NODES.numberNode(number);
  }
}
