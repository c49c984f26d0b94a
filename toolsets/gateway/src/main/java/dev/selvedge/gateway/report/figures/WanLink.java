package dev.selvedge.gateway.report.figures;

import static java.util.Objects.requireNonNull;

import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A WAN interface, with its average load in percent in the busier direction. */
public record WanLink(
    ReportData.Appliance appliance, String name, Optional<Double> average, Optional<Double> kbps) {
  private static final double DAY = 86_400;

  public static List<WanLink> busiestFirst(
      List<ReportData.Appliance> scope, Map<String, JsonNode> reads, Instant end) {
    return scope.stream()
        .flatMap(
            one ->
                reads.containsKey("traffic")
                    ? ofTotals(one, requireNonNull(reads.get("traffic")), end.getEpochSecond())
                    : ofDays(
                        one,
                        reads.getOrDefault("daily traffic/" + one.nePk(), Json.array()),
                        end.getEpochSecond()))
        .sorted(
            Comparator.comparingDouble((WanLink link) -> -link.average().orElse(-1.0))
                .thenComparing(WanLink::label))
        .toList();
  }

  /** A timestamp starts a day, and the last day lasts only until the period's {@code end}. */
  private static Stream<WanLink> ofTotals(ReportData.Appliance one, JsonNode reply, long end) {
    return ReplyRows.with(reply, "INTERFACE").stream()
        .filter(
            row ->
                ReplyRows.text(row, "nePk").orElse("").equals(one.nePk())
                    && isWan(row)
                    && ReplyRows.number(row, "TRAFFIC_TYPE").orElse(4.0) == 4)
        .map(
            row -> {
              Optional<Double> seconds =
                  ReplyRows.number(row, "MAX_TIMESTAMP")
                      .flatMap(
                          last ->
                              ReplyRows.number(row, "MIN_TIMESTAMP")
                                  .map(first -> Math.min(last + DAY, (double) end) - first));
              return new WanLink(
                  one,
                  ReplyRows.text(row, "INTERFACE").orElseThrow(),
                  seconds.flatMap(
                      span -> load(List.of(row), "SUM_%s_BYTES", "AVG_MAX_BW_%s", span)),
                  ReplyRows.number(row, "AVG_MAX_BW_TX"));
            });
  }

  /** Each day has a row for each overlay, so days are counted by their timestamps. */
  private static Stream<WanLink> ofDays(ReportData.Appliance one, JsonNode reply, long end) {
    return ReplyRows.with(reply, "INTERFACE").stream()
        .filter(WanLink::isWan)
        .collect(Collectors.groupingBy(row -> ReplyRows.text(row, "INTERFACE").orElseThrow()))
        .entrySet()
        .stream()
        .map(
            rows -> {
              double seconds =
                  rows.getValue().stream()
                      .flatMap(row -> ReplyRows.number(row, "TIMESTAMP").stream())
                      .distinct()
                      .mapToDouble(start -> Math.clamp(end - start, 0, DAY))
                      .sum();
              return new WanLink(
                  one,
                  rows.getKey(),
                  load(
                      rows.getValue(),
                      "%s_BYTES",
                      "MAX_BW_%s",
                      seconds > 0 ? seconds : DAY * rows.getValue().size()),
                  ReplyRows.number(rows.getValue().getFirst(), "MAX_BW_TX"));
            });
  }

  private static boolean isWan(JsonNode row) {
    return ReplyRows.text(row, "INTERFACE")
        .filter(
            name ->
                name.matches("(?i)t?wan.*")
                    || ReplyRows.text(row, "ISWANSIDE").orElse("").matches("true|1"))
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
                          row ->
                              ReplyRows.number(row, bytesField.replace("%s", direction)).stream())
                      .reduce(Double::sum);
              Optional<Double> kbps =
                  rows.stream()
                      .flatMap(
                          row -> ReplyRows.number(row, kbpsField.replace("%s", direction)).stream())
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
