package dev.selvedge.gateway.report.figures;

import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportMetrics;
import dev.selvedge.gateway.report.ReportMetrics.Cell;
import dev.selvedge.gateway.report.ReportMetrics.Status;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A section being put together, and the one way in which figures are written. */
final class SectionBuilder {
  static final String NO_DATA = "no data";

  private static final int MAX_ROWS = 200;
  private static final int MAX_BARS = 15;
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("d MMM uuuu HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  private final String id;
  private final String title;
  private final List<ReportMetrics.Metric> metrics = new ArrayList<>();
  private final List<ReportMetrics.Chart> charts = new ArrayList<>();
  private final List<ReportMetrics.Table> tables = new ArrayList<>();

  private final ReportData bundle;
  private String period;
  private List<String> leftOut = List.of();

  /** Unless it is told otherwise, a section is about the moment of reading and the whole scope. */
  SectionBuilder(ReportData bundle, String id, String title) {
    this.bundle = bundle;
    this.period = asOf(bundle);
    this.id = id;
    this.title = title;
  }

  SectionBuilder over(String other) {
    period = other;
    return this;
  }

  /** Names the appliances that gave no data, which keeps the section from being called good. */
  SectionBuilder without(Stream<String> names) {
    leftOut = names.distinct().toList();
    return this;
  }

  static String asOf(ReportData bundle) {
    return "As of " + moment(bundle.collectedAt()) + " UTC";
  }

  static String span(Instant from, Instant to) {
    return moment(from) + " to " + moment(to) + " UTC";
  }

  SectionBuilder figure(
      String name, String label, Optional<Double> value, Function<Double, String> format) {
    metrics.add(
        new ReportMetrics.Metric(
            id + "." + name, label, value.orElse(null), value.map(format).orElse(NO_DATA)));
    return this;
  }

  SectionBuilder count(String name, String label, Optional<Long> count) {
    return figure(
        name, label, count.map(Long::doubleValue), value -> Units.number(value.longValue()));
  }

  SectionBuilder count(String name, String label, long count) {
    return count(name, label, Optional.of(count));
  }

  SectionBuilder text(String name, String label, Optional<String> text) {
    metrics.add(new ReportMetrics.Metric(id + "." + name, label, null, text.orElse(NO_DATA)));
    return this;
  }

  SectionBuilder chart(
      String heading, Stream<ReportMetrics.Bar> bars, @Nullable Double mark, @Nullable Double max) {
    List<ReportMetrics.Bar> all = bars.toList();
    List<ReportMetrics.Bar> shown = all.stream().limit(MAX_BARS).toList();
    if (shown.stream().anyMatch(bar -> bar.value() != null)) {
      charts.add(
          new ReportMetrics.Chart(
              heading
                  + (all.size() > MAX_BARS
                      ? " (the first " + MAX_BARS + " of " + Units.number(all.size()) + ")"
                      : ""),
              shown,
              mark,
              max));
    }
    return this;
  }

  <T> SectionBuilder table(
      String heading,
      List<String> headers,
      List<T> items,
      Function<T, List<Cell>> row,
      String whenEmpty) {
    String part =
        items.size() > MAX_ROWS
            ? " (the first " + MAX_ROWS + " of " + Units.number(items.size()) + ")"
            : "";
    tables.add(
        new ReportMetrics.Table(
            heading + part, headers, items.stream().limit(MAX_ROWS).map(row).toList(), whenEmpty));
    return this;
  }

  /** In {@code prose}, <code>{name}</code> refers to one of this section's figures. */
  ReportMetrics.Section finish(Status status, String prose) {
    boolean empty = metrics.isEmpty() || metrics.getFirst().text().equals(NO_DATA);
    int scope = bundle.appliances().size();
    String appliances =
        leftOut.isEmpty()
            ? Units.count(scope, "appliance")
            : (scope - leftOut.size())
                + " of "
                + Units.count(scope, "appliance")
                + "; left out for want of data: "
                + String.join(", ", leftOut);
    return new ReportMetrics.Section(
        id,
        title,
        (status == Status.GOOD && !leftOut.isEmpty()) ? Status.INCOMPLETE : status,
        new ReportMetrics.Coverage(period, leftOut, period + " · " + appliances),
        empty
            ? "There is no data for this section."
            : prose.replaceAll("\\{(\\w+)}", "{{" + id + ".$1}}"),
        metrics,
        charts,
        tables);
  }

  static Cell cell(String text) {
    return new Cell(text, null);
  }

  static Cell cell(Optional<Double> value, Function<Double, String> format, Status status) {
    return new Cell(value.map(format).orElse(NO_DATA), status);
  }

  /** Rounded down, so that a figure under its target never reads as equal to it. */
  static String availability(double percent) {
    return BigDecimal.valueOf(percent + 1e-9).setScale(3, RoundingMode.DOWN) + "%";
  }

  static String percent(double percent) {
    return String.format(Locale.ROOT, "%.1f%%", percent);
  }

  static String minutes(double minutes) {
    long whole = Math.round(minutes);
    return whole < 120
        ? whole + " min"
        : Units.number(whole / 60) + " h" + (whole % 60 == 0 ? "" : " " + whole % 60 + " min");
  }

  static String moment(Instant instant) {
    return MOMENT.format(instant);
  }
}
