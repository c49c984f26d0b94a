package dev.selvedge.skills.rank;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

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
    double sum = 0;
    for (Map.Entry<String, Double> unit : requireNonNull(models.get(model), model).entrySet()) {
      sum +=
          unit.getValue()
              * (unit.getKey().equals(BIAS)
                  ? 1
                  : Math.max(0, apply(model + unit.getKey(), features)));
    }
    return sum;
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
