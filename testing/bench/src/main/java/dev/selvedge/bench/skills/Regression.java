package dev.selvedge.bench.skills;

import dev.selvedge.skills.rank.Weights;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Fits a linear model that picks a right option out of several, by softmax. A yes-or-no question is
 * the case of two options, one with no features, which makes this logistic regression too.
 */
final class Regression {
  private static final int STEPS = 150;

  /** How weights are penalized and bounded. */
  enum Form {
    /** For features that share a scale. */
    PLAIN,
    /** Each weight is penalized on the scale of its feature's spread. */
    SCALED,
    /** And none is negative, so that more of a good thing never counts against an option. */
    SCALED_AND_POSITIVE
  }

  /** One option of a case, and whether picking it is right. */
  record Option(Map<String, Double> features, boolean right) {}

  private static final class Row {
    final int[] columns;
    final double[] values;
    final boolean right;

    Row(int size, boolean right) {
      this.columns = new int[size];
      this.values = new double[size];
      this.right = right;
    }
  }

  private record Case(List<Row> rows, double weight) {}

  private final Map<String, Integer> columns = new LinkedHashMap<>();
  private final List<Case> cases = new ArrayList<>();

  /** A case with no right option teaches nothing, and is left out. */
  void addChoice(List<Option> options, double weight) {
    if (weight > 0 && options.stream().anyMatch(Option::right)) {
      cases.add(new Case(options.stream().map(this::row).toList(), weight));
    }
  }

  void addQuestion(Map<String, Double> features, boolean yes, double weight) {
    Map<String, Double> biased = new HashMap<>(features);
    biased.put(Weights.BIAS, 1.0);
    addChoice(List.of(new Option(biased, yes), new Option(Map.of(), !yes)), weight);
  }

  private Row row(Option option) {
    Map<String, Double> present = new TreeMap<>(option.features());
    present.values().removeIf(value -> value == 0);
    Row row = new Row(present.size(), option.right());
    int at = 0;
    for (Map.Entry<String, Double> feature : present.entrySet()) {
      row.columns[at] = columns.computeIfAbsent(feature.getKey(), _ -> columns.size());
      row.values[at++] = feature.getValue();
    }
    return row;
  }

  /** Minimizes the mean log loss plus {@code penalty} times the squared weights, by Adam. */
  Map<String, Double> fit(double penalty, Form form) {
    int size = columns.size();
    double[] spread = new double[size];
    Arrays.fill(spread, 1);
    if (form != Form.PLAIN) {
      measureSpread(spread);
    }
    int bias = columns.getOrDefault(Weights.BIAS, -1);
    double[] weights = new double[size];
    double[] momentum = new double[size];
    double[] energy = new double[size];
    for (int step = 1; step <= STEPS; step++) {
      double[] gradient = gradient(weights);
      double rate = 0.5 * (1 - (step - 1.0) / STEPS);
      for (int i = 0; i < size; i++) {
        double slope =
            gradient[i] / spread[i] + (i == bias ? 0 : 2 * penalty * weights[i] * spread[i]);
        momentum[i] = 0.9 * momentum[i] + 0.1 * slope;
        energy[i] = 0.95 * energy[i] + 0.05 * slope * slope;
        double typical = Math.sqrt(energy[i] / (1 - Math.pow(0.95, step))) + 1e-9;
        weights[i] -= rate * momentum[i] / typical / spread[i];
        weights[i] = form == Form.SCALED_AND_POSITIVE ? Math.max(0, weights[i]) : weights[i];
      }
    }
    Map<String, Double> named = new HashMap<>();
    columns.forEach((name, column) -> named.put(name, weights[column]));
    return named;
  }

  /** The root mean square of each feature's distance from the mean of its case. */
  private void measureSpread(double[] spread) {
    double[] variance = new double[spread.length];
    for (Case each : cases) {
      double[] sum = new double[spread.length];
      double[] squares = new double[spread.length];
      for (Row row : each.rows()) {
        for (int i = 0; i < row.columns.length; i++) {
          sum[row.columns[i]] += row.values[i] / each.rows().size();
          squares[row.columns[i]] += row.values[i] * row.values[i] / each.rows().size();
        }
      }
      for (int i = 0; i < spread.length; i++) {
        variance[i] += (squares[i] - sum[i] * sum[i]) / cases.size();
      }
    }
    Arrays.setAll(spread, i -> variance[i] > 1e-12 ? Math.sqrt(variance[i]) : 1);
  }

  private double[] gradient(double[] weights) {
    double[] gradient = new double[weights.length];
    double allWeight = cases.stream().mapToDouble(Case::weight).sum();
    for (Case each : cases) {
      double[] odds = new double[each.rows().size()];
      double best = Double.NEGATIVE_INFINITY;
      for (int r = 0; r < odds.length; r++) {
        Row row = each.rows().get(r);
        for (int i = 0; i < row.columns.length; i++) {
          odds[r] += weights[row.columns[i]] * row.values[i];
        }
        best = Math.max(best, odds[r]);
      }
      double all = 0;
      double right = 0;
      for (int r = 0; r < odds.length; r++) {
        odds[r] = Math.exp(Math.max(-300, odds[r] - best));
        all += odds[r];
        right += each.rows().get(r).right ? odds[r] : 0;
      }
      for (int r = 0; r < odds.length; r++) {
        Row row = each.rows().get(r);
        double error =
            (odds[r] / all - (row.right ? odds[r] / right : 0)) * each.weight() / allWeight;
        for (int i = 0; i < row.columns.length; i++) {
          gradient[row.columns[i]] += error * row.values[i];
        }
      }
    }
    return gradient;
  }
}
