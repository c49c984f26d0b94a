package dev.selvedge.skills.learning;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.skills.load.SearchLog;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Records how a loaded skill did, once, for the caller who loaded it. */
public final class RateSkill {
  enum Reason {
    MISSING_STEPS,
    OUTDATED,
    TOO_GENERIC,
    WRONG_DOMAIN,
    TOO_LONG,
    OTHER
  }

  record Input(
      @Doc("The request_id that use_skill gave, or 'last'")
          @Positional("REQUEST_ID")
          @Range(min = 1, max = 100)
          String requestId,
      @Doc("helped, hurt, no_difference or unclear") @Positional("OUTCOME") Outcome outcome,
      @Doc("What was wrong with it, if anything") @Nullable Reason reason,
      @Doc("One short line on why, with nothing private in it") @Range(max = 280)
          @Nullable String note,
      @Doc("Only needed if several skills were loaded under the request") @Range(max = 800)
          @Nullable String skill,
      @Doc("That skill's source") @Range(max = 400) @Nullable String source,
      @Doc("How well it did, from 0 to 10") @Range(min = 0, max = 10) @Nullable Double score,
      @Doc("{\"label\": the task in a few words}, if use_skill was given no task_label")
          @Nullable ObjectNode task) {}

  record Output(
      @Doc("Where the skill comes from") String source,
      @Doc("The skill that was rated") String skill,
      @Doc("The outcome") Outcome outcome,
      @Doc("False if you have opted out of ratings") boolean recorded) {}

  private final ToolsetContext context;
  private final SearchLog searches;

  public RateSkill(ToolsetContext context, SearchLog searches) {
    this.context = context;
    this.searches = searches;
  }

  public Tool<?, ?> tool() {
    return Tool.named("rate_skill", Input.class, Output.class)
        .description(
            "Once the task's outcome is known, says how a skill that you loaded and followed did."
                + " It moves that skill up or down in this user's similar searches. Rate once for"
                + " each search; faults of Selvedge itself go to report_issue.")
        .effect(Effect.WRITE)
        .role(Role.READER)
        .command(
            "skills rate",
            "Say how a skill that you loaded did.",
            "skills rate last helped",
            "skills rate REQUEST_ID helped --score 8")
        .onFailure("Rating is optional; carry on.")
        .text(
            output ->
                output.recorded()
                    ? "Rated "
                        + output.source()
                        + "@"
                        + output.skill()
                        + ": "
                        + JsonShape.nameOf(output.outcome())
                        + "."
                    : "Ratings are switched off, so nothing was recorded.")
        .handler(this::rate);
  }

  private Output rate(Input input, Call call) {

    Caller caller = call.caller();
    Rated rated = find(input, caller);
    SkillRef skill = rated.skill();
    if (RatingSettingsTools.hasOptedOut(context.database(), caller)) {
      return new Output(skill.source(), skill.skill(), input.outcome(), false);
    }
    int stored =
        context
            .database()
            .update(
                "INSERT INTO skill_rating (caller, request_id, source, skill, query, outcome,"
                    + " reason, note, label, score, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON"
                    + " CONFLICT DO NOTHING",
                caller.id(),
                rated.id(),
                skill.source(),
                skill.skill(),
                rated.query(),
                input.outcome(),
                input.reason(),
                input.note() == null ? null : QueryScrubber.scrub(input.note()),
                input.task() == null
                    ? null
                    : LoadLog.storedForm(input.task().path("label").stringValue(null)),
                input.score(),
                context.clock().instant());
    if (stored == 0) {
      throw ToolError.conflict(
          skill + " has been rated for that task already, and the first rating stands.");
    }
    return new Output(skill.source(), skill.skill(), input.outcome(), true);
  }

  private record Rated(String id, SkillRef skill, String query) {}

  private Rated find(Input input, Caller caller) {
    String request = input.requestId().strip();
    boolean last = request.equalsIgnoreCase("last");
    Optional<SearchLog.Search> search = last ? searches.latestOf(caller) : searches.find(request);
    if (search.isPresent() && !search.get().caller().equals(caller.id())) {
      throw ToolError.forbidden(
          "That search was someone else's. Only the caller who searched can rate what it offered.");
    }
    List<SkillRef> loaded =
        search
            .map(found -> LoadLog.under(context.database(), caller, found.requestId()))
            .orElse(List.of());
    Optional<LoadLog.Direct> direct =
        LoadLog.direct(context.database(), caller, last ? null : request)
            .filter(
                load ->
                    search.isEmpty()
                        || (!load.at().isBefore(search.get().at())
                            && (loaded.isEmpty() || isMeant(load.skill(), input))));
    if (direct.isPresent()) {
      List<SkillRef> candidates =
          input.skill() != null
              ? List.of(direct.get().skill())
              : Stream.concat(loaded.stream(), Stream.of(direct.get().skill())).distinct().toList();
      return new Rated(direct.get().id(), choose(candidates, input), direct.get().label());
    }
    SearchLog.Search found =
        search.orElseThrow(
            () ->
                ToolError.notFound(
                    "No search or load has that request_id. Give the one that use_skill returned,"
                        + " or 'last' for your latest."));
    return new Rated(found.requestId(), choose(loaded, input), found.query());
  }

  private static boolean isMeant(SkillRef ref, Input input) {
    return (input.source() == null || ref.source().equalsIgnoreCase(input.source()))
        && (input.skill() == null
            || ref.skill().equalsIgnoreCase(input.skill())
            || ref.toString().equalsIgnoreCase(input.skill()));
  }

  private static SkillRef choose(List<SkillRef> loaded, Input input) {
    if (loaded.isEmpty()) {
      throw ToolError.invalid(
          "No skill from that search was loaded, so there is nothing to rate. Rate after"
              + " use_skill.");
    }
    List<SkillRef> meant = loaded.stream().filter(ref -> isMeant(ref, input)).toList();
    if (meant.size() != 1) {
      throw ToolError.invalid(
          "That task led to loading "
              + loaded.stream().map(SkillRef::toString).collect(joining(" and "))
              + ". Name the one you rate in 'skill'.");
    }
    return meant.getFirst();
  }
}
