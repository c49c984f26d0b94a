package dev.selvedge.skills.learning;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.QueryScrubber;
import dev.selvedge.skills.load.SkillResolver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A person's opinion of a skill, apart from any task. Each has one, which they may change. */
public record OwnRating(ToolsetContext context, SkillResolver resolver) {
  public static final String SET = "set_skill_rating";
  public static final String GET = "get_skill_rating";

  /** Stands for the request in a rating that belongs to none. */
  static final String NO_TASK = "own";

  record Input(
      @Doc("SOURCE@SKILL") @Range(min = 1, max = 800) String skill,
      @Doc("How it did; without it your rating is taken back") @Nullable Outcome outcome,
      @Doc("One short line on why, with nothing private in it") @Range(max = 280)
          @Nullable String note) {}

  record Output(
      @Doc("Your rating, if you have given one") @Nullable Outcome outcome,
      @Doc("Your note") @Untrusted @Nullable String note,
      @Doc("How the team uses and rates it") Usage usage) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(SET, Input.class, Output.class)
            .description("Gives, changes or takes back a person's own rating of a skill.")
            .effect(Effect.WRITE)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
            .handler(this::set),
        Tool.named(GET, SkillRef.class, Output.class)
            .description("Shows the caller's own rating of a skill, and the team's use of it.")
            .effect(Effect.READ)
            .role(Role.READER)
            .traits(Trait.NOT_FOR_MODELS)
            .handler((skill, call) -> get(skill, call.caller())));
  }

  private Output set(Input input, Call call) {
    Caller caller = call.caller();
    SkillRef skill = resolver.resolve(null, input.skill(), null, caller).ref();
    if (input.outcome() != null && RatingSettingsTools.hasOptedOut(context.database(), caller)) {
      throw ToolError.conflict(
          "Your ratings are switched off, so nothing was recorded. `selvedge skills ratings on`"
              + " switches them on.");
    }
    context
        .database()
        .change(
            sql -> {
              sql.update(
                  "DELETE FROM skill_rating WHERE caller = ? AND request_id = ? AND source = ? AND"
                      + " skill = ?",
                  caller.id(),
                  NO_TASK,
                  skill.source(),
                  skill.skill());
              if (input.outcome() != null) {
                sql.update(
                    "INSERT INTO skill_rating (caller, request_id, source, skill, query, outcome,"
                        + " note, at) VALUES (?, ?, ?, ?, '', ?, ?, ?)",
                    caller.id(),
                    NO_TASK,
                    skill.source(),
                    skill.skill(),
                    input.outcome(),
                    input.note() == null ? null : QueryScrubber.scrub(input.note()),
                    context.clock().instant());
              }
            });
    return get(skill, caller);
  }

  private Output get(SkillRef skill, Caller caller) {
    Usage usage = Usage.bySkill(context).getOrDefault(skill, Usage.NONE);
    return context
        .database()
        .first(
            "SELECT * FROM skill_rating WHERE caller = ? AND request_id = ? AND source = ? AND"
                + " skill = ?",
            row -> new Output(row.choice("outcome", Outcome.class), row.textOrNull("note"), usage),
            caller.id(),
            NO_TASK,
            skill.source(),
            skill.skill())
        .orElse(new Output(null, null, usage));
  }
}
