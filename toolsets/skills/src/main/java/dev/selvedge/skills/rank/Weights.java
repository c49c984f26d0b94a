package dev.selvedge.skills.rank;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The fitted weights of several models, as lines of model, feature and weight. A model is linear,
 * or a weighted sum of hidden units, each a linear model that is cut off at zero.
 */
public final class Weights {
  public static final String FILE = "weights.tsv";

  /** The feature that is always one. */
  public static final String BIAS = "bias";

  /** Starts the feature that stands for a hidden unit; the unit's model is named by both. */
  public static final String UNIT = "#";

  private static final Lazy<Weights> SHIPPED =
      new Lazy<>(() -> parse(Resources.text(Weights.class, FILE)));

  private final Map<String, Map<String, Double>> models = new TreeMap<>();

  private final Map<String, Network> networks = new ConcurrentHashMap<>();

  public static Weights shipped() {
    return SHIPPED.get();
  }

  public static Weights parse(String text) {
    Weights weights = new Weights();
    text.lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split("\t", -1))
        .forEach(
            cells ->
                weights
                    .models
                    .computeIfAbsent(cells[0], _ -> new HashMap<>())
                    .put(cells[1], Double.parseDouble(cells[2])));
    return weights;
  }

  public void put(String model, Map<String, Double> weights) {
    models.put(model, weights);
  }

  /** Zero for a feature that the model does not know. */
  public double weight(String model, String feature) {
    return requireNonNull(models.get(model), model).getOrDefault(feature, 0.0);
  }

  public double apply(String model, Map<String, Double> features) {
    Map<String, Double> weights = requireNonNull(models.get(model), model);
    double sum = weights.getOrDefault(BIAS, 0.0);
    for (Map.Entry<String, Double> feature : features.entrySet()) {
      sum += weights.getOrDefault(feature.getKey(), 0.0) * feature.getValue();
    }
    return sum;
  }

  public double applyWithUnits(String model, Map<String, Double> features) {
    return networks.computeIfAbsent(model, this::network).apply(features);
  }

  private Network network(String model) {
    Map<String, Double> output = new TreeMap<>(requireNonNull(models.get(model), model));
    double bias = requireNonNull(output.remove(BIAS));
    List<String> units = List.copyOf(output.keySet());
    List<String> inputs =
        units.stream()
            .flatMap(unit -> requireNonNull(models.get(model + unit)).keySet().stream())
            .distinct()
            .toList();
    return new Network(
        inputs,
        units.stream()
            .map(
                unit -> inputs.stream().mapToDouble(input -> weight(model + unit, input)).toArray())
            .toList(),
        List.copyOf(output.values()),
        bias);
  }

  /** A model with hidden units, laid out so that each feature is looked up once. */
  private record Network(
      List<String> inputs, List<double[]> units, List<Double> outputs, double bias) {
    double apply(Map<String, Double> features) {
      double[] values =
          inputs.stream()
              .mapToDouble(input -> input.equals(BIAS) ? 1 : features.getOrDefault(input, 0.0))
              .toArray();
      double sum = bias;
      for (int unit = 0; unit < units.size(); unit++) {
        double[] weights = units.get(unit);
        double hidden = 0;
        for (int i = 0; i < values.length; i++) {
          hidden += weights[i] * values[i];
        }
        sum += outputs.get(unit) * Math.max(0, hidden);
      }
      return sum;
    }
  }

  public String format() {
    StringBuilder text =
        new StringBuilder("# Written by `./dev bench fit`; see docs/ranking.md.\n");
    models.forEach(
        (model, weights) ->
            new TreeMap<>(weights)
                .forEach(
                    (feature, weight) ->
                        text.append(
                            String.format(Locale.ROOT, "%s\t%s\t%.3f\n", model, feature, weight))));
    return text.toString();
  }
}
