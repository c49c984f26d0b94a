package dev.selvedge.gateway.report.figures;

import static java.util.Objects.requireNonNull;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.report.Bundle;
import dev.selvedge.gateway.report.Rows;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A WAN interface, with its average load in percent in the busier direction. */
public record Link(
    Bundle.Appliance appliance, String name, Optional<Double> average, Optional<Double> kbps) {
  private static final double DAY = 86_400;

  public static List<Link> busiestFirst(List<Bundle.Appliance> scope, Map<String, JsonNode> reads) {
    return scope.stream()
        .flatMap(
            one ->
                reads.containsKey("traffic")
                    ? ofTotals(one, requireNonNull(reads.get("traffic")))
                    : ofDays(one, reads.getOrDefault("daily traffic/" + one.nePk(), Json.array())))
        .sorted(
            Comparator.comparingDouble((Link link) -> -link.average().orElse(-1.0))
                .thenComparing(Link::label))
        .toList();
  }

  private static Stream<Link> ofTotals(Bundle.Appliance one, JsonNode reply) {
    return Rows.with(reply, "INTERFACE").stream()
        .filter(
            row ->
                Rows.text(row, "nePk").orElse("").equals(one.nePk())
                    && isWan(row)
                    && Rows.number(row, "TRAFFIC_TYPE").orElse(4.0) == 4)
        .map(
            row -> {
              Optional<Double> seconds =
                  Rows.number(row, "MAX_TIMESTAMP")
                      .flatMap(
                          last ->
                              Rows.number(row, "MIN_TIMESTAMP").map(first -> last - first + DAY));
              return new Link(
                  one,
                  Rows.text(row, "INTERFACE").orElseThrow(),
                  seconds.flatMap(
                      span -> load(List.of(row), "SUM_%s_BYTES", "AVG_MAX_BW_%s", span)),
                  Rows.number(row, "AVG_MAX_BW_TX"));
            });
  }

  /** Each day has a row for each overlay, so days are counted by their timestamps. */
  private static Stream<Link> ofDays(Bundle.Appliance one, JsonNode reply) {
    return Rows.with(reply, "INTERFACE").stream()
        .filter(Link::isWan)
        .collect(Collectors.groupingBy(row -> Rows.text(row, "INTERFACE").orElseThrow()))
        .entrySet()
        .stream()
        .map(
            rows -> {
              long days =
                  rows.getValue().stream()
                      .flatMap(row -> Rows.number(row, "TIMESTAMP").stream())
                      .distinct()
                      .count();
              return new Link(
                  one,
                  rows.getKey(),
                  load(
                      rows.getValue(),
                      "%s_BYTES",
                      "MAX_BW_%s",
                      DAY * (days > 0 ? days : rows.getValue().size())),
                  Rows.number(rows.getValue().getFirst(), "MAX_BW_TX"));
            });
  }

  private static boolean isWan(JsonNode row) {
    return Rows.text(row, "INTERFACE")
        .filter(
            name ->
                name.matches("(?i)t?wan.*")
                    || Rows.text(row, "ISWANSIDE").orElse("").matches("true|1"))
        .isPresent();
  }

  /** The load of the busier direction; {@code %s} in a field's name stands for TX or RX. */
  static Optional<Double> load(
      List<JsonNode> rows, String bytesField, String kbpsField, double seconds) {
    return Stream.of("TX", "RX")
        .flatMap(
            direction -> {
              Optional<Double> bytes =
                  rows.stream()
                      .flatMap(
                          row -> Rows.number(row, bytesField.replace("%s", direction)).stream())
                      .reduce(Double::sum);
              Optional<Double> kbps =
                  rows.stream()
                      .flatMap(row -> Rows.number(row, kbpsField.replace("%s", direction)).stream())
                      .max(Double::compare)
                      .filter(rate -> rate > 0 && seconds > 0);
              return bytes
                  .flatMap(sent -> kbps.map(rate -> 100 * 8 * sent / (seconds * rate * 1_000)))
                  .stream();
            })
        .max(Double::compare);
  }

  public String hourlyKey() {
    return "hourly traffic/" + name + "/" + appliance.nePk();
  }

  String label() {
    return appliance.name() + " " + name;
  }
}
