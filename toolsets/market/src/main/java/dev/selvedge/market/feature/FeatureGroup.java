package dev.selvedge.market.feature;

import dev.selvedge.market.store.DataKind;
import java.util.List;
import java.util.function.Function;

/** Collects features that need the same kinds of data. */
final class FeatureGroup {
  private final List<Feature> features;
  private final List<DataKind> inputs;

  FeatureGroup(List<Feature> features, DataKind... inputs) {
    this.features = features;
    this.inputs = List.of(inputs);
  }

  void add(
      String id, Feature.Unit unit, String description, Function<FeatureFrame, Series> formula) {
    features.add(
        new Feature(FeatureRegistry.PREFIX + id, unit, List.of(), inputs, description, formula));
  }

  void labels(
      String id, List<String> values, String description, Function<FeatureFrame, Series> formula) {
    features.add(
        new Feature(
            FeatureRegistry.PREFIX + id, Feature.Unit.LABEL, values, inputs, description, formula));
  }

  void rank(String id, String of) {
    add(
        id,
        Feature.Unit.RANK,
        "Rank of " + of + " among its own hourly readings of the past 7 days",
        frame -> frame.feature(of).rank());
  }
}
