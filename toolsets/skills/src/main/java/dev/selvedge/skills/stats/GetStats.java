package dev.selvedge.skills.stats;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports how the catalog is used. */
public record GetStats(ToolsetContext context) {
  public static final String NAME = "get_stats";

  /** Which figures. */
  public record Input(
      @Doc("Days to cover, today included; 7 by default") @Range(min = 1, max = 366)
          @Nullable Integer days,
      @Doc("Also count keys that were made with --internal") boolean internal) {}

  public Tool<Input, UsageStatistics> tool() {
    return Tool.named(NAME, Input.class, UsageStatistics.class)
        .description(
            "Counts searches, loads, ratings and callers, and lists the tasks that found nothing.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .command(
            "stats", "Show how the catalog is used, and what it lacks.", "stats", "stats --days 30")
        .text(GetStats::text)
        .handler((input, _) -> usage(input));
  }

  UsageStatistics usage(Input input) {
    return context
        .database()
        .read(
            sql ->
                new UsageQueries(
                        sql,
                        context.clock().instant(),
                        requireNonNullElse(input.days(), 7),
                        input.internal())
                    .usage());
  }

  public static String helpedRate(UsageStatistics usage) {
    return usage.helpedRate() == null ? "no data" : Math.round(usage.helpedRate() * 100) + "%";
  }

  static String text(UsageStatistics usage) {
    UsageStatistics.Funnel funnel = usage.funnel();
    UsageStatistics.Latency latency = usage.latency();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Selvedge, "
            + usage.daily().getFirst().date()
            + " to "
            + usage.daily().getLast().date()
            + " (UTC)\n");
    lines.add("Searches  " + Units.number(usage.searches()));
    lines.add("Loads     " + Units.number(usage.loads()));
    lines.add(
        "Helped    " + helpedRate(usage) + " (" + Units.count(usage.ratings(), "rating") + ")");
    lines.add(
        "Callers   "
            + Units.number(usage.activeCallers())
            + " active, "
            + Units.number(usage.returningCallers())
            + " returning");
    lines.add(
        "Funnel    %d searched, %d offered, %d loaded, %d rated, %d helped"
            .formatted(
                funnel.searched(),
                funnel.offered(),
                funnel.loaded(),
                funnel.rated(),
                funnel.helped()));
    lines.add(
        "Latency   "
            + (latency == null
                ? "no data"
                : "p50 %d ms, p95 %d ms, p99 %d ms"
                    .formatted(latency.p50(), latency.p95(), latency.p99())));
    lines.add("Reports   " + Units.number(usage.reports()));
    if (!usage.topSkills().isEmpty()) {
      lines.add("\nMost loaded");
      usage
          .topSkills()
          .forEach(
              skill ->
                  lines.add("%6d  %s@%s".formatted(skill.loads(), skill.source(), skill.skill())));
    }
    if (!usage.unanswered().isEmpty()) {
      lines.add("\nTasks that found nothing");
      usage
          .unanswered()
          .forEach(
              task ->
                  lines.add(
                      "%6d  %s"
                          .formatted(
                              task.times(),
                              Texts.shorten(ControlCodes.oneLine(task.query()), 100))));
    }
    return String.join("\n", lines);
  }
}
