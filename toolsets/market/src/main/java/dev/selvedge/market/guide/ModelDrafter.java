package dev.selvedge.market.guide;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.LanguageModel;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Has a model write the study for a question that the fixed phrases do not cover. */
final class ModelDrafter {
  /** {@code document} is absent if the model found words that no study can express. */
  record Draft(
      @Nullable JsonNode document,
      @Nullable OutcomeMeasure measure,
      List<String> assumptions,
      List<String> notUnderstood) {}

  private static final Pattern PERCENT =
      Pattern.compile("(?i)(?<![\\d.,])(\\d{1,6}(?:[.,]\\d{1,6})?) ?(?:%|percent)");

  private ModelDrafter() {}

  /** A draft that {@code check} refuses goes back to the model once, with the reason. */
  static Draft draft(
      LanguageModel model, String question, ZoneId zone, Revision revision, Consumer<Draft> check) {
    String instructions =
        Resources.text(ModelDrafter.class, "drafting.md")
            + "\nDates in the question are in the zone "
            + zone
            + ".\n\n"
            + facts(revision);
    String prompt = question;
    for (boolean again = false; ; again = true) {
      String reply = model.complete(instructions, prompt);
      try {
        Draft draft =
            Binder.TOLERANT.bind(
                Json.parse(
                    reply.substring(
                        Math.max(0, reply.indexOf('{')),
                        reply.contains("{")
                            ? Math.max(reply.indexOf('{'), reply.lastIndexOf('}')) + 1
                            : 0),
                    "The reply"),
                Draft.class,
                "");
        if (draft.notUnderstood().isEmpty()) {
          if (draft.document() == null || draft.measure() == null) {
            throw ToolError.invalid("The reply lacks a document or a measure.");
          }
          check.accept(draft);
          requireEverySize(question, draft);
        }
        return draft;
      } catch (ToolError e) {
        if (again) {
          throw new ToolError(
              ErrorCode.VALIDATION,
              "The model wrote no valid study. " + QueryErrors.forPerson(e).getMessage(),
              e);
        }
        prompt =
            question
                + "\n\nYour reply was:\n"
                + Texts.shorten(reply, 4_000)
                + "\n\nIt was refused:\n"
                + e.getMessage()
                + "\nReply again.";
      }
    }
  }

  /** The commonest way to lose a condition is to leave its number out, or to round it. */
  private static void requireEverySize(String question, Draft draft) {
    Set<Double> used =
        Pattern.compile("(?<![\\w.])\\d+(\\.\\d+)?([eE]-?\\d+)?")
            .matcher(
                Json.compact(
                    List.of(requireNonNull(draft.document()), requireNonNull(draft.measure()))))
            .results()
            .map(it -> Double.valueOf(it.group()))
            .collect(Collectors.toSet());
    PERCENT
        .matcher(question)
        .results()
        .forEach(
            it -> {
              BigDecimal size = new BigDecimal(it.group(1).replace(',', '.')).movePointLeft(2);
              // "The top 10%" is a rank of 0.9, and "50% more" a multiple of 1.5.
              if (Stream.of(size, BigDecimal.ONE.subtract(size), BigDecimal.ONE.add(size))
                  .map(BigDecimal::doubleValue)
                  .noneMatch(used::contains)) {
                throw ToolError.invalid("The study leaves out the question's " + it.group() + ".");
              }
            });
  }

  private static String facts(Revision revision) {
    return "The data runs from "
        + EpochMinutes.text(revision.first())
        + " to "
        + EpochMinutes.text(revision.last())
        + "\nMarkets, with the size of their bars: "
        + revision.symbols().stream()
            .map(
                it ->
                    it
                        + " "
                        + revision.bars(it).label()
                        + (revision.bars(it).closes() ? " (closes)" : ""))
            .collect(joining(", "))
        + "\n\nFeatures:\n"
        + FeatureRegistry.all(revision).stream()
            .map(
                it ->
                    it.id()
                        + " ("
                        + (it.isEnum() ? String.join("|", it.values()) : it.unit().label())
                        + "): "
                        + it.description())
            .collect(joining("\n"));
  }
}
