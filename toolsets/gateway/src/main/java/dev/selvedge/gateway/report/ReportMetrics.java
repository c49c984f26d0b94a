package dev.selvedge.gateway.report;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every figure of a report. Prose may refer to them by id, and may state no other. */
public record ReportMetrics(
    int format,
    ReportKind report,
    String api,
    String period,
    @Nullable String scope,
    Instant collectedAt,
    Status status,
    List<Section> sections,
    List<Gap> missing) {
  public static final int FORMAT = 1;

  /** A judgement made by code, from the mildest to the gravest. */
  public enum Status {
    GOOD("Good"),
    /** What was measured is good, but something was not. */
    INCOMPLETE("Incomplete"),
    NO_DATA("No data"),
    WATCH("Watch"),
    BAD("Action needed");

    private final String label;

    Status(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }

    /** The status of several parts as a whole, which has data if any part has. */
    public static Status together(Stream<Status> parts) {
      Set<Status> all = parts.collect(Collectors.toSet());
      Status worst = worst(all.stream());
      return (worst == NO_DATA && all.size() > 1) ? INCOMPLETE : worst;
    }

    public static Status worst(Stream<Status> statuses) {
      return statuses.max(Comparator.naturalOrder()).orElse(NO_DATA);
    }
  }

  /** One figure; {@code value} is absent where there is no data. */
  public record Metric(String id, String label, @Nullable Double value, String text) {}

  /** One cell of a table, with a status if it is a judged figure. */
  public record Cell(String text, @Nullable Status status) {}

  /** A table, with what to say in place of no rows. */
  public record Table(
      String title, List<String> headers, List<List<Cell>> rows, String whenEmpty) {}

  /** One bar of a chart. */
  public record Bar(String label, @Nullable Double value, String text, Status status) {}

  /** Horizontal bars, with an optional line at {@code mark}. */
  public record Chart(String title, List<Bar> bars, @Nullable Double mark, @Nullable Double max) {}

  /** The time that a section's figures are about, and the appliances in scope that they lack. */
  public record Coverage(String period, List<String> leftOut, String text) {}

  /** One part of a report, with the plain prose that stands unless a writer gives other. */
  public record Section(
      String id,
      String title,
      Status status,
      @Nullable Coverage covers,
      String prose,
      List<Metric> metrics,
      List<Chart> charts,
      List<Table> tables) {}

  /** Something that could not be read. */
  public record Gap(String what, String why) {}

  public Map<String, Metric> byId() {
    return sections.stream()
        .flatMap(section -> section.metrics().stream())
        .collect(
            Collectors.toMap(
                Metric::id, metric -> metric, (first, _) -> first, LinkedHashMap::new));
  }
}
