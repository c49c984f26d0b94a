package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.learning.ActivityTools;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A caller's last seven days, and their stars. */
final class ActivityPage {
  static final String PATH = ActivityTools.PAGE;
  static final String CLEAR_PATH = PATH + "/clear";
  private static final int MAX_TASKS = 100;

  record Searched(Instant at, String requestId, String query) {}

  record Used(
      Instant at,
      @Nullable String requestId,
      @Nullable String rateAs,
      String source,
      String skill,
      @Nullable String outcome,
      @Nullable String note,
      @Nullable String label,
      @Nullable Double score) {
    SkillRef ref() {
      return new SkillRef(source, skill);
    }
  }

  record Totals(long searches, long loads, long ratings, long helped, @Nullable Double meanScore) {}

  record Favourite(String source, String skill, long loads) {}

  record Streak(int current, int longest) {}

  record TimeSaved(long tasks, int minutesEach) {}

  record Week(
      Totals totals,
      Streak streak,
      TimeSaved estimatedTimeSaved,
      List<Searched> searches,
      List<Used> loads,
      List<Used> ratings,
      List<Favourite> mostUsed) {}

  private record Task(Instant at, String title, List<Used> loads) {}

  private ActivityPage() {}

  static PageResponse show(PageRequest visit) {
    Week week =
        visit.call("my_activity", Json.object().put("days", 7).put("limit", 1_000), Week.class);
    List<Task> tasks = tasksOf(week);

    List<Opinions.Star> stars = Opinions.stars(visit);
    SkillLinks links =
        SkillLinks.of(
            visit,
            Stream.of(
                    week.loads().stream().map(Used::ref),
                    week.mostUsed().stream().map(each -> new SkillRef(each.source(), each.skill())),
                    stars.stream().map(Opinions.Star::ref))
                .flatMap(each -> each));
    Totals totals = week.totals();
    Html main =
        Ui.card(
            "Tasks",
            tasks.isEmpty()
                ? Ui.empty("Nothing yet. What your agent searches for will show here.")
                : tag(
                    "ul.list",
                    tasks.stream().limit(MAX_TASKS).map(task -> task(visit, task, week, links))),
            tasks.size() > MAX_TASKS ? Ui.empty("These are the latest " + MAX_TASKS + ".") : null);
    Html aside =
        tag("div", mostUsed(week.mostUsed(), links), stars(visit, stars, links), privacy(visit));
    return new PageResponse.Page(
        "Your week",
        Html.group(
            Ui.heading("Your week", "What your agents looked for and used in the last seven days."),
            Ui.figures(
                Ui.figure("Searches", Units.number(totals.searches()), "made for you"),
                Ui.figure("Loads", Units.number(totals.loads()), "of a skill"),
                Ui.figure(
                    "Helped",
                    totals.ratings() == 0
                        ? "no data"
                        : Math.round(100.0 * totals.helped() / totals.ratings()) + "%",
                    "of " + Units.count(totals.ratings(), "rating")),
                Ui.figure(
                    "Score",
                    totals.meanScore() == null
                        ? "no data"
                        : ActivityTools.outOfTen(totals.meanScore()),
                    "on average, by your agents"),
                Ui.figure(
                    "Streak",
                    Units.count(week.streak().current(), "day"),
                    "in a row; your longest is " + week.streak().longest()),
                timeSaved(week.estimatedTimeSaved())),
            tag("div.columns.aside", main, aside)));
  }

  private static Html timeSaved(TimeSaved saved) {
    long minutes = saved.tasks() * saved.minutesEach();
    return Ui.figure(
        "Time saved",
        minutes == 0
            ? "no data"
            : minutes < 120 ? "~" + minutes + " min" : "~" + Math.round(minutes / 60.0) + " h",
        "an estimate: " + saved.minutesEach() + " min assumed per task helped");
  }

  private static Optional<Html> mostUsed(List<Favourite> skills, SkillLinks links) {
    return skills.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Ui.card(
                "Most used",
                tag(
                    "ul.list",
                    skills.stream()
                        .map(
                            each ->
                                tag(
                                    "li.row.spread",
                                    tag("span", links.to(each.source(), each.skill())),
                                    tag("span.faint", Units.count(each.loads(), "load")))))));
  }

  private static Html stars(PageRequest visit, List<Opinions.Star> stars, SkillLinks links) {
    return Ui.card(
        "Stars",
        stars.isEmpty()
            ? Ui.empty("A skill that you star comes first whenever it fits.")
            : tag(
                "ul.list",
                stars.stream()
                    .map(
                        star ->
                            tag(
                                "li.row.spread",
                                tag(
                                    "span",
                                    links.to(star.source(), star.skill()),
                                    " ",
                                    star.available() || links.removed().contains(star.ref())
                                        ? null
                                        : Ui.badge(Tone.FAINT, "withheld")),
                                Opinions.starButton(visit, star.ref(), true)))));
  }

  private static Html privacy(PageRequest visit) {
    return Ui.card(
        "Privacy",
        tag(
            "p.faint",
            "Searches and labels are kept with credentials, addresses, paths and long numbers"
                + " removed."),
        Ui.form(
            visit,
            SignInLinks.END_OTHER_SESSIONS,
            tag("p", Ui.button(Tone.PLAIN, "Sign out other sessions"))),
        Ui.twoStep(
            "Clear history",
            "This deletes your searches, loads, ratings, stars and reports, for good.",
            Ui.form(visit, CLEAR_PATH, Ui.button(Tone.BAD, "Delete it all"))));
  }

  static PageResponse.Redirect clear(PageRequest visit) {
    visit.call("forget", new Tool.NoInput(), JsonNode.class);
    return visit.back().saying("Your history is deleted.");
  }

  private static List<Task> tasksOf(Week week) {
    List<Task> tasks = new ArrayList<>();
    week.searches()
        .forEach(
            search ->
                tasks.add(
                    new Task(
                        search.at(),
                        search.query(),
                        week.loads().stream()
                            .filter(load -> search.requestId().equals(load.requestId()))
                            .toList())));
    week.loads().stream()
        .filter(load -> load.requestId() == null)
        .forEach(load -> tasks.add(new Task(load.at(), "Loaded by name", List.of(load))));
    tasks.sort(Comparator.comparing(Task::at).reversed());
    return tasks;
  }

  private static Html task(PageRequest visit, Task task, Week week, SkillLinks links) {
    Optional<String> label =
        Stream.concat(
                task.loads().stream(),
                task.loads().stream().flatMap(load -> ratingOf(load.ref(), task, week).stream()))
            .map(Used::label)
            .filter(Objects::nonNull)
            .findFirst();
    return tag(
        "li",
        tag(
            "div.row.spread",
            tag("span", label.orElseGet(() -> Texts.shorten(task.title(), 200))),
            tag("span.faint", Ui.time(task.at()))),
        task.loads().isEmpty() ? tag("div.faint", "No skill was loaded") : null,
        task.loads().stream()
            .map(Used::ref)
            .distinct()
            .map(
                skill ->
                    used(links.to(skill.source(), skill.skill()), ratingOf(skill, task, week))
                        .add(
                            ratingOf(skill, task, week).isPresent()
                                ? null
                                : Opinions.taskButtons(
                                    visit,
                                    requireNonNull(task.loads().getFirst().rateAs()),
                                    skill))));
  }

  private static Optional<Used> ratingOf(SkillRef skill, Task task, Week week) {
    String request = task.loads().getFirst().rateAs();
    return week.ratings().stream()
        .filter(
            rating ->
                rating.ref().equals(skill) && request != null && request.equals(rating.requestId()))
        .findFirst();
  }

  private static Html used(Html link, Optional<Used> rating) {
    return tag(
        "div.row",
        tag("span", link),
        rating
            .map(Used::outcome)
            .map(
                outcome ->
                    Ui.badge(
                        outcome.endsWith("helped")
                            ? Tone.GOOD
                            : outcome.matches("hurt|broken|wrong_skill") ? Tone.BAD : Tone.FAINT,
                        outcome.replace('_', ' '))),
        rating.map(Used::score).map(score -> tag("strong", ActivityTools.outOfTen(score))),
        rating.map(Used::note).map(note -> tag("span.faint", note)));
  }
}
