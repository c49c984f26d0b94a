package dev.selvedge.skills.learning;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.skills.catalog.SkillRef;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** How a skill is used and rated by everyone. Each caller counts once, with their latest rating. */
public record Usage(
    @Doc("Loads in the last 30 days") long loads,
    @Doc("Callers who have rated it") long raters,
    @Doc("Those of them whom it helped") long helped) {
  public static final Usage NONE = new Usage(0, 0, 0);
  private static final Duration SPAN = Duration.ofDays(30);

  public static Map<SkillRef, Usage> bySkill(ToolsetContext context) {
    Map<SkillRef, Usage> all = new HashMap<>();
    String internal = Caller.INTERNAL + "%";
    context
        .database()
        .forEach(
            "SELECT source, skill, count(*) AS loads FROM skill_load WHERE at >= ? AND caller NOT"
                + " LIKE ? GROUP BY source, skill",
            row -> all.put(LoadLog.skillOf(row), new Usage(row.number("loads"), 0, 0)),
            context.clock().instant().minus(SPAN),
            internal);
    context
        .database()
        .forEach(
            "SELECT source, skill, count(*) AS raters, sum(CASE WHEN outcome = 'helped' THEN 1 ELSE"
                + " 0 END) AS helped FROM skill_rating WHERE id IN (SELECT max(id) FROM"
                + " skill_rating WHERE outcome <> 'unclear' AND caller NOT LIKE ? AND caller NOT IN"
                + " (SELECT caller FROM skill_rating_opt_out) GROUP BY caller, source, skill) GROUP"
                + " BY source, skill",
            row ->
                all.put(
                    LoadLog.skillOf(row),
                    new Usage(
                        all.getOrDefault(LoadLog.skillOf(row), NONE).loads(),
                        row.number("raters"),
                        row.number("helped"))),
            internal);
    return all;
  }

  /** The share that it helped, drawn towards a half so that one vote does not outrank many. */
  public double rating() {
    return (helped + 1.0) / (raters + 2.0);
  }
}
