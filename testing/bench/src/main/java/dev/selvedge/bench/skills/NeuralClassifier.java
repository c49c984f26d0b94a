package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;

import dev.selvedge.skills.rank.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Gatherers;

/**
 * Fits a yes-or-no model with one hidden layer, for a question on which features count only
 * together: a missing subject tells much in a short task and little in a long one.
 */
final class NeuralClassifier {
  private static final int UNITS = 24;
  private static final int EPOCHS = 24;
  private static final int BATCH = 128;
  private static final double RATE = 0.005;
  private static final double PENALTY = 2e-3;

  @SuppressWarnings("ArrayRecordComponent") // Cases are never compared.
  private record Case(double[] inputs, boolean yes, double weight) {}

  private final List<String> names = new ArrayList<>();
  private final List<Case> cases = new ArrayList<>();

  /** Every case has the same features. */
  void addQuestion(Map<String, Double> features, boolean yes, double weight) {
    if (names.isEmpty()) {
      names.addAll(new TreeSet<>(features.keySet()));
    }
    double[] inputs = new double[names.size() + 1];
    Arrays.setAll(inputs, i -> i == names.size() ? 1 : requireNonNull(features.get(names.get(i))));
    cases.add(new Case(inputs, yes, weight));
  }

  /**
   * Minimizes the log loss plus a penalty on the squared weights, by Adam, and stores the model.
   */
  void fitInto(Weights fitted, String model) {
    int size = names.size();
    double[] means = new double[size];
    double[] spreads = new double[size];
    standardize(means, spreads);
    Random random = new Random(1);
    // A row for each unit, then the output's. The last number of a row is its bias.
    double[][] weights = layers();
    for (double[] row : weights) {
      Arrays.setAll(row, _ -> random.nextGaussian() / Math.sqrt(row.length));
    }
    double[][] momentum = layers();
    double[][] energy = layers();
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      Collections.shuffle(cases, random);
      double rate = RATE * (1 - epoch / (double) EPOCHS);
      for (List<Case> batch : cases.stream().gather(Gatherers.windowFixed(BATCH)).toList()) {
        double[][] slopes = layers();
        batch.forEach(each -> addSlopes(each, weights, slopes));
        for (int row = 0; row <= UNITS; row++) {
          for (int i = 0; i < weights[row].length; i++) {
            double slope = slopes[row][i] / BATCH + 2 * PENALTY * weights[row][i];
            momentum[row][i] = 0.9 * momentum[row][i] + 0.1 * slope;
            energy[row][i] = 0.99 * energy[row][i] + 0.01 * slope * slope;
            weights[row][i] -= rate * momentum[row][i] / (Math.sqrt(energy[row][i]) + 1e-8);
          }
        }
      }
    }
    Map<String, Double> output = new HashMap<>(Map.of(Weights.BIAS, weights[UNITS][UNITS]));
    for (int unit = 0; unit < UNITS; unit++) {
      // The penalty takes the units that add nothing down to zero.
      if (Math.abs(weights[UNITS][unit]) > 0.02) {
        output.put(Weights.UNIT + unit, weights[UNITS][unit]);
        fitted.put(model + Weights.UNIT + unit, onRawScale(weights[unit], means, spreads));
      }
    }
    fitted.put(model, output);
  }

  private double[][] layers() {
    double[][] rows = new double[UNITS + 1][names.size() + 1];
    rows[UNITS] = new double[UNITS + 1];
    return rows;
  }

  private void standardize(double[] means, double[] spreads) {
    for (int feature = 0; feature < means.length; feature++) {
      int i = feature;
      means[i] = cases.stream().mapToDouble(it -> it.inputs()[i]).average().orElse(0);
      spreads[i] =
          1e-6
              + Math.sqrt(
                  cases.stream()
                      .mapToDouble(it -> Math.pow(it.inputs()[i] - means[i], 2))
                      .average()
                      .orElse(0));
      cases.forEach(it -> it.inputs()[i] = (it.inputs()[i] - means[i]) / spreads[i]);
    }
  }

  private static void addSlopes(Case each, double[][] weights, double[][] slopes) {
    double[] inputs = each.inputs();
    double[] hidden = new double[UNITS];
    double odds = weights[UNITS][UNITS];
    for (int unit = 0; unit < UNITS; unit++) {
      for (int i = 0; i < inputs.length; i++) {
        hidden[unit] += weights[unit][i] * inputs[i];
      }
      odds += weights[UNITS][unit] * Math.max(0, hidden[unit]);
    }
    double error = each.weight() * (1 / (1 + Math.exp(-odds)) - (each.yes() ? 1 : 0));
    slopes[UNITS][UNITS] += error;
    for (int unit = 0; unit < UNITS; unit++) {
      if (hidden[unit] > 0) {
        slopes[UNITS][unit] += error * hidden[unit];
        for (int i = 0; i < inputs.length; i++) {
          slopes[unit][i] += error * weights[UNITS][unit] * inputs[i];
        }
      }
    }
  }

  private Map<String, Double> onRawScale(double[] row, double[] means, double[] spreads) {
    Map<String, Double> named = new HashMap<>();
    double bias = row[means.length];
    for (int i = 0; i < means.length; i++) {
      named.put(names.get(i), row[i] / spreads[i]);
      bias -= row[i] * means[i] / spreads[i];
    }
    named.put(Weights.BIAS, bias);
    return named;
  }
}
