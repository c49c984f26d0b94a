package dev.selvedge.market.study;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.store.EpochMinutes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Conditions, readings and times as people read them. */
public final class StudyTextFormatter {
  private StudyTextFormatter() {}

  /** The clauses of a canonical document, and its sequence, a line each. */
  public static List<String> conditions(JsonNode document) {
    List<String> lines = new ArrayList<>();
    document.at("/where/all").forEach(clause -> lines.add(clause(clause)));
    JsonNode steps = document.at("/sequence/steps");
    if (!steps.isEmpty()) {
      lines.add(
          steps
              .valueStream()
              .map(
                  step ->
                      step.path("all")
                          .valueStream()
                          .map(StudyTextFormatter::clause)
                          .collect(joining(" and ")))
              .collect(
                  joining(", then ", "", " within " + document.at("/sequence/within").asString())));
    }
    return lines;
  }

  private static String clause(JsonNode clause) {
    return Texts.shorten(
        clause.path(0).asString()
            + " "
            + clause.path(1).asString()
            + " "
            + CanonicalJson.text(clause.path(2))
                .replaceAll("[\"\\[\\]]|:00\\.000", "")
                .replace(",", ", "),
        200);
  }

  public static String reading(JsonNode value) {
    return value.isNumber() ? number(value.asDouble()) : value.asString();
  }

  /** Whole numbers from 1,000 on, and four digits below. */
  public static String number(double value) {
    return Math.abs(value) >= 1_000
        ? Units.number(Math.round(value))
        : BigDecimal.valueOf(value).round(new MathContext(4)).stripTrailingZeros().toPlainString();
  }

  public static String time(String time) {
    return time.substring(0, 16).replace('T', ' ');
  }

  /** The shortest form that a command takes. */
  public static String typedTime(String time) {
    return time.substring(0, 16) + "Z";
  }

  /** The end of a bar. A daily one that ends at midnight goes by the date that its file gave it. */
  public static String barEnd(String time, @Nullable Integer barMinutes) {
    int minute = EpochMinutes.floor(Instant.parse(time));
    return Objects.equals(barMinutes, EpochMinutes.DAY) && minute % EpochMinutes.DAY == 0
        ? EpochMinutes.date(minute / EpochMinutes.DAY - 1) + " close"
        : time(time);
  }
}
