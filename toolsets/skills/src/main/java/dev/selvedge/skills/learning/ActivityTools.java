package dev.selvedge.skills.learning;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.SkillRef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows a caller what they searched for, loaded and rated, and forgets it on request. */
public final class ActivityTools {
  /** Where a server shows the same in a browser. */
  public static final String PAGE = "/you";

  public static final Setting<Integer> MINUTES_SAVED =
      new Setting<>(
          "skills.minutes_saved_per_task",
          Integer.class,
          15,
          "The minutes that a task is assumed to save when its skill is rated as having helped");

  private static final int DEFAULT_DAYS = 7;
  private static final int DEFAULT_LIMIT = 20;

  record Input(
      @Doc("How far back to look; 7 by default") @Range(min = 1, max = 36_500)
          @Nullable Integer days,
      @Doc("The most entries of each kind; 20 by default") @Range(min = 1, max = 1000)
          @Nullable Integer limit) {}

  record Searched(
      @Doc("When") Instant at,
      @Doc("Names the search") String requestId,
      @Doc("Its text as stored, with private details removed") @Untrusted String query) {}

  record Loaded(
      @Doc("When") Instant at,
      @Doc("The search that offered it") @Nullable String requestId,
      @Doc("The request_id under which it can be rated") @Nullable String rateAs,
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("The task, as the agent named it") @Untrusted @Nullable String label) {}

  record Rated(
      @Doc("When") Instant at,
      @Doc("The search or load that it is for, or 'own' for a person's own rating")
          String requestId,
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("How it did") Outcome outcome,
      @Doc("Why") @Untrusted @Nullable String note,
      @Doc("The task, as the agent named it") @Untrusted @Nullable String label,
      @Doc("From 0 to 10") @Nullable Double score) {}

  record Used(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("How often it was loaded") long loads) {}

  record Totals(
      @Doc("Searches made") long searches,
      @Doc("Skills loaded") long loads,
      @Doc("Ratings given") long ratings,
      @Doc("Ratings that said it helped") long helped,
      @Doc("The mean of the scores given") @Nullable Double meanScore) {}

  record TimeSaved(
      @Doc("Tasks whose skill was rated as having helped") long tasks,
      @Doc("What each is assumed to have saved; nothing is measured") int minutesEach) {}

  record Output(
      @Doc("Days covered") int days,
      @Doc("Counts over those days") Totals totals,
      @Doc("Days in a row with a search or a load") @Nullable Streak streak,
      @Doc("An estimate over those days") @Nullable TimeSaved estimatedTimeSaved,
      @Doc("Newest first") List<Searched> searches,
      @Doc("Newest first") List<Loaded> loads,
      @Doc("Newest first") List<Rated> ratings,
      @Doc("The five most loaded skills") List<Used> mostUsed,
      @Doc("Where a server runs: opens this as a page, once, within ten minutes")
          @Nullable String url) {}

  private final ToolsetContext context;

  public ActivityTools(ToolsetContext context) {
    this.context = context;
  }

  public Tool<?, ?> tool() {
    return Tool.named("my_activity", Input.class, Output.class)
        .description(
            "Shows what this user has searched for, loaded and rated lately. On a team server it"
                + " also gives a single-use link to their page; hand that to the user and do not"
                + " open it.")
        .effect(Effect.READ)
        .role(Role.READER)
        .command(
            "skills activity",
            "Show what you searched for, loaded and rated.",
            "skills activity --days 30")
        .text(ActivityTools::text)
        .handler(
            (input, call) -> {
              Caller caller = call.caller();
              String url =
                  caller.isBrowsing() ? null : context.signInLinks().to(PAGE, caller).orElse(null);
              return context.database().read(sql -> read(sql, input, caller, url));
            });
  }

  /** Deletes the caller's records, and counts them by kind. An opt-out stays in force. */
  public static Map<String, Integer> forget(Sql sql, String caller) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    counts.put("searches", sql.update("DELETE FROM skill_search WHERE caller = ?", caller));
    counts.put("loads", sql.update("DELETE FROM skill_load WHERE caller = ?", caller));
    counts.put("ratings", sql.update("DELETE FROM skill_rating WHERE caller = ?", caller));
    counts.put("stars", sql.update("DELETE FROM skill_star WHERE caller = ?", caller));
    counts.put("reports", sql.update("DELETE FROM skill_issue WHERE caller = ?", caller));
    return counts;
  }

  private Output read(Sql sql, Input input, Caller caller, @Nullable String url) {
    int days = requireNonNullElse(input.days(), DEFAULT_DAYS);
    int limit = requireNonNullElse(input.limit(), DEFAULT_LIMIT);
    Instant since = context.clock().instant().minus(Duration.ofDays(days));
    String own = " WHERE caller = ? AND at >= ?";
    String newest = own + " ORDER BY id DESC LIMIT ?";
    return new Output(
        days,
        new Totals(
            sql.number("SELECT count(*) FROM skill_search" + own, caller.id(), since),
            sql.number("SELECT count(*) FROM skill_load" + own, caller.id(), since),
            sql.number("SELECT count(*) FROM skill_rating" + own, caller.id(), since),
            sql.number(
                "SELECT count(*) FROM skill_rating" + own + " AND outcome = ?",
                caller.id(),
                since,
                Outcome.HELPED),
            sql.first(
                    "SELECT avg(score) AS score FROM skill_rating"
                        + own
                        + " HAVING count(score) > 0",
                    row -> Math.round(10 * row.decimal("score")) / 10.0,
                    caller.id(),
                    since)
                .orElse(null)),
        Streak.of(sql, caller, context.clock().instant()),
        new TimeSaved(
            sql.number(
                "SELECT count(DISTINCT request_id) FROM skill_rating"
                    + own
                    + " AND outcome = ? AND request_id <> ?",
                caller.id(),
                since,
                Outcome.HELPED,
                OwnRating.NO_TASK),
            Math.max(0, context.setting(MINUTES_SAVED))),
        sql.list(
            "SELECT * FROM skill_search" + newest,
            row -> new Searched(row.instant("at"), row.text("request_id"), row.text("query")),
            caller.id(),
            since,
            limit),
        sql.list(
            "SELECT * FROM skill_load" + newest,
            row ->
                new Loaded(
                    row.instant("at"),
                    row.textOrNull("request_id"),
                    requireNonNullElse(
                        row.textOrNull("request_id"), LoadLog.OWN_ID + row.number("id")),
                    row.text("source"),
                    row.text("skill"),
                    row.textOrNull("label")),
            caller.id(),
            since,
            limit),
        sql.list(
            "SELECT * FROM skill_rating" + newest,
            row ->
                new Rated(
                    row.instant("at"),
                    row.text("request_id"),
                    row.text("source"),
                    row.text("skill"),
                    row.choice("outcome", Outcome.class),
                    row.textOrNull("note"),
                    row.textOrNull("label"),
                    row.textOrNull("score") == null ? null : row.decimal("score")),
            caller.id(),
            since,
            limit),
        sql.list(
            "SELECT source, skill, count(*) AS loads FROM skill_load"
                + own
                + " GROUP BY source, skill ORDER BY loads DESC, source, skill LIMIT 5",
            row -> new Used(row.text("source"), row.text("skill"), row.number("loads")),
            caller.id(),
            since),
        url);
  }

  private static String text(Output output) {
    Totals totals = output.totals();
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Last %s: %d searched, %d loaded, %d rated, %d helped.",
            Units.count(output.days(), "day"),
            totals.searches(),
            totals.loads(),
            totals.ratings(),
            totals.helped()));
    if (!output.mostUsed().isEmpty()) {
      lines.add(
          output.mostUsed().stream()
              .map(used -> used.source() + "@" + used.skill() + " (" + used.loads() + ")")
              .collect(joining(", ", "Most used: ", ".")));
    }
    if (output.url() != null) {
      lines.add("As a page (opens once, within ten minutes): " + output.url());
    }
    Stream.of(
            output.ratings().stream().map(ActivityTools::line),
            output.loads().stream().map(ActivityTools::line),
            output.searches().stream().map(ActivityTools::line))
        .flatMap(each -> each)
        .sorted(Comparator.comparing(Line::at).reversed())
        .forEach(line -> lines.add(Texts.head(line.at().toString(), 16) + "Z  " + line.text()));
    return String.join("\n", lines);
  }

  private record Line(Instant at, String text) {}

  private static Line line(Rated rated) {
    return new Line(
        rated.at(),
        "rated     "
            + new SkillRef(rated.source(), rated.skill())
            + ": "
            + JsonShape.nameOf(rated.outcome())
            + (rated.score() == null ? "" : ", " + outOfTen(rated.score())));
  }

  private static Line line(Loaded load) {
    return new Line(
        load.at(),
        "loaded    "
            + new SkillRef(load.source(), load.skill())
            + (load.label() == null ? "" : " for: " + load.label()));
  }

  private static Line line(Searched search) {
    return new Line(
        search.at(),
        "searched  " + Texts.shorten(search.query(), 100) + " (" + search.requestId() + ")");
  }

  public static String outOfTen(double score) {
    return String.format(Locale.ROOT, "%.1f", score).replace(".0", "") + "/10";
  }
}
