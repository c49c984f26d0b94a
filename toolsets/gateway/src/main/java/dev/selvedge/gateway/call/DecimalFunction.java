package dev.selvedge.gateway.call;

import dev.selvedge.formats.json.Json;
import io.burt.jmespath.Adapter;
import io.burt.jmespath.JmesPathType;
import io.burt.jmespath.function.ArgumentConstraint;
import io.burt.jmespath.function.ArgumentConstraints;
import io.burt.jmespath.function.BaseFunction;
import io.burt.jmespath.function.FunctionArgument;
import io.burt.jmespath.function.FunctionRegistry;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** JMESPath's arithmetic in decimals. The library's own rounds to doubles. */
final class DecimalFunction extends BaseFunction {
  /** The parser takes no longer number, and the bound keeps 1e999999 + 1 cheap. */
  private static final MathContext DIGITS = new MathContext(1_000);

  private static final ArgumentConstraint NUMBER = ArgumentConstraints.typeOf(JmesPathType.NUMBER);
  private static final ArgumentConstraint NUMBERS = ArgumentConstraints.arrayOf(NUMBER);

  static final FunctionRegistry REGISTRY =
      FunctionRegistry.defaultRegistry()
          .extend(
              new DecimalFunction("abs", NUMBER, value -> plain(value.decimalValue().abs())),
              new DecimalFunction("ceil", NUMBER, value -> whole(value, RoundingMode.CEILING)),
              new DecimalFunction("floor", NUMBER, value -> whole(value, RoundingMode.FLOOR)),
              new DecimalFunction("sum", NUMBERS, values -> plain(sum(values))),
              new DecimalFunction("avg", NUMBERS, DecimalFunction::average),
              new DecimalFunction(
                  "to_number", ArgumentConstraints.anyValue(), DecimalFunction::parsed));

  private final UnaryOperator<JsonNode> operation;

  private DecimalFunction(
      String name, ArgumentConstraint takes, UnaryOperator<JsonNode> operation) {
    super(name, takes);
    this.operation = operation;
  }

  @Override
  @SuppressWarnings(
      "unchecked") // Only JmesPathSelector has this registry, and its values are trees.
  protected <T> T callFunction(Adapter<T> runtime, List<FunctionArgument<T>> arguments) {
    return (T) operation.apply((JsonNode) arguments.getFirst().value());
  }

  private static BigDecimal sum(JsonNode values) {
    return values
        .valueStream()
        .map(JsonNode::decimalValue)
        .reduce(BigDecimal.ZERO, (sum, next) -> sum.add(next, DIGITS));
  }

  private static JsonNode average(JsonNode values) {
    return values.isEmpty()
        ? NullNode.instance
        : plain(sum(values).divide(BigDecimal.valueOf(values.size()), MathContext.DECIMAL128));
  }

  private static JsonNode whole(JsonNode value, RoundingMode mode) {
    BigDecimal number = value.decimalValue();
    BigDecimal tenth = BigDecimal.valueOf(number.signum(), 1);
    boolean tiny = number.abs().compareTo(tenth.abs()) <= 0 || number.signum() == 0;
    return number.scale() <= 0 ? value : plain((tiny ? tenth : number).setScale(0, mode));
  }

  private static JsonNode parsed(JsonNode value) {
    if (!value.isString()) {
      return value.isNumber() ? value : NullNode.instance;
    }
    String text = value.asString().strip();
    return text.length() <= DIGITS.getPrecision()
            && text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?")
        ? plain(new BigDecimal(text))
        : NullNode.instance;
  }

  private static JsonNode plain(BigDecimal number) {
    boolean fits = number.precision() + Math.abs((long) number.scale()) < DIGITS.getPrecision();
    return fits ? Json.parse(number.toPlainString(), "A result") : Json.tree(number);
  }
}
