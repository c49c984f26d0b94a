package dev.selvedge.skills.learning;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Units;
import org.jspecify.annotations.Nullable;

/** Lets a caller switch their ratings off and on, or forget them. */
public final class RatingSettingsTools {
  enum Choice {
    ON,
    OFF,
    RESET
  }

  record Input(
      @Doc(
              "off stops recording and using your ratings, reset deletes them; without it nothing"
                  + " changes")
          @Positional("CHOICE")
          @Nullable Choice choice) {}

  record Output(
      @Doc("Whether your ratings are recorded and used") boolean enabled,
      @Doc("How many are stored") long ratings,
      @Doc("How many were deleted") int deleted) {}

  private final ToolsetContext context;

  public RatingSettingsTools(ToolsetContext context) {
    this.context = context;
  }

  public Tool<?, ?> tool() {
    return Tool.named("manage_ratings", Input.class, Output.class)
        .description("Switches the caller's own ratings on or off, or deletes them.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "skills ratings",
            "Switch your ratings on or off, or reset them.",
            "skills ratings off",
            "skills ratings reset")
        .text(
            output ->
                (output.deleted() > 0
                        ? "Deleted " + Units.count(output.deleted(), "rating") + ". "
                        : "")
                    + "Ratings are "
                    + (output.enabled() ? "on" : "off")
                    + "; "
                    + output.ratings()
                    + " stored.")
        .handler(
            (input, call) ->
                context.database().write(sql -> choose(sql, input.choice(), call.caller())));
  }

  static boolean hasOptedOut(Sql sql, Caller caller) {
    return sql.number("SELECT count(*) FROM skill_rating_opt_out WHERE caller = ?", caller.id())
        > 0;
  }

  private static Output choose(Sql sql, @Nullable Choice choice, Caller caller) {
    int changed =
        switch (choice) {
          case null -> 0;
          case ON -> sql.update("DELETE FROM skill_rating_opt_out WHERE caller = ?", caller.id());
          case OFF ->
              sql.update(
                  "INSERT INTO skill_rating_opt_out (caller) VALUES (?) ON CONFLICT DO NOTHING",
                  caller.id());
          case RESET -> sql.update("DELETE FROM skill_rating WHERE caller = ?", caller.id());
        };
    return new Output(
        !hasOptedOut(sql, caller),
        sql.number("SELECT count(*) FROM skill_rating WHERE caller = ?", caller.id()),
        choice == Choice.RESET ? changed : 0);
  }
}
