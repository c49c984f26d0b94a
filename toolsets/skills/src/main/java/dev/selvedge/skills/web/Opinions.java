package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.learning.OwnRating;
import dev.selvedge.skills.learning.Usage;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The buttons by which a person stars and rates skills. */
final class Opinions {
  private static final String STAR = "/skill/star";
  private static final String RATE = "/skill/rate";
  private static final String RATE_TASK = ActivityPage.PATH + "/rate";

  record Star(String source, String skill, boolean available) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  record Stars(List<Star> skills) {}

  record Rating(@Nullable String outcome, @Nullable String note, Usage usage) {}

  record Rated(boolean recorded) {}

  private Opinions() {}

  static List<Route> routes() {
    return List.of(
        Route.form(
            STAR,
            Audience.READER,
            visit -> {
              visit.call(
                  "star_skill",
                  SharedMarkup.input(visit, "source", "skill", "starred"),
                  JsonNode.class);
              return visit.back();
            }),
        Route.form(
            RATE,
            Audience.READER,
            visit ->
                visit
                    .back()
                    .saying(
                        visit
                                    .call(
                                        OwnRating.SET,
                                        SharedMarkup.input(visit, "skill", "outcome", "note"),
                                        Rating.class)
                                    .outcome()
                                == null
                            ? "Your rating is taken back."
                            : "Your rating is saved.")),
        Route.form(
            RATE_TASK,
            Audience.READER,
            visit ->
                visit
                        .call(
                            "rate_skill",
                            SharedMarkup.input(visit, "request_id", "source", "skill", "outcome"),
                            Rated.class)
                        .recorded()
                    ? visit.back().saying("Your rating is saved.")
                    : visit
                        .back()
                        .with(
                            new Notice(
                                Tone.WARNING,
                                "Your ratings are switched off, so nothing was recorded."))));
  }

  static List<Star> stars(PageRequest visit) {
    return visit.call("list_starred", new Tool.NoInput(), Stars.class).skills();
  }

  static Html starButton(PageRequest visit, SkillRef skill, boolean starred) {
    return Ui.form(
        visit,
        STAR,
        Ui.hidden("source", skill.source()),
        Ui.hidden("skill", skill.skill()),
        Ui.hidden("starred", String.valueOf(!starred)),
        Ui.button(Tone.FAINT, starred ? "★ Unstar" : "☆ Star"));
  }

  static Html ratingCard(PageRequest visit, SkillRef skill) {
    Rating rating = visit.call(OwnRating.GET, skill, Rating.class);
    String usage = SharedMarkup.describe(rating.usage());
    return Ui.card(
            "Rate it",
            tag("p.faint", usage.isEmpty() ? "Nobody has rated it, or loaded it lately." : usage),
            rating.outcome() == null
                ? null
                : tag("p", "You said: ", tag("strong", rating.outcome().replace('_', ' '))),
            Ui.form(
                visit,
                RATE,
                Ui.hidden("skill", skill.toString()),
                // Enter in the note presses a form's first button, and must not choose an outcome.
                tag("button").flag("disabled", true).flag("hidden", true),
                Ui.field(
                    "Why (optional)",
                    Ui.input("note")
                        .with("maxlength", 280)
                        .with("value", requireNonNullElse(rating.note(), ""))),
                tag(
                    "div.row",
                    outcomes(),
                    rating.outcome() == null ? null : Ui.button(Tone.FAINT, "Take it back"))))
        .with("id", "rate");
  }

  static Html taskButtons(PageRequest visit, String request, SkillRef skill) {
    return Ui.form(
        visit,
        RATE_TASK,
        Ui.hidden("request_id", request),
        Ui.hidden("source", skill.source()),
        Ui.hidden("skill", skill.skill()),
        tag("div.row.small", outcomes()));
  }

  private static Stream<Html> outcomes() {
    return Stream.of("Helped", "No difference", "Hurt")
        .map(
            label ->
                Ui.button(Tone.PLAIN, label)
                    .with("name", "outcome")
                    .with("value", label.toLowerCase(Locale.ROOT).replace(' ', '_')));
  }
}
