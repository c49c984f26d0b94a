package dev.selvedge.server.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Job;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lists the schedule, and holds the server's own job. */
public record JobTools(ToolsetContext context) {
  public static final String LIST = "list_jobs";
  public static final Job PRUNING =
      new Job("prune_expired", new Tool.NoInput(), Duration.ofHours(1));

  /** One job. */
  public record Item(
      @Doc("The tool that it calls") String name,
      @Doc("The pause between runs") long everySeconds,
      @Doc("Whether a replica is running it now") boolean running,
      @Doc("When it last finished") @Nullable Instant finishedAt,
      @Doc("How that run ended: ok, or an error's code") @Nullable String outcome,
      @Doc("When it is next due") Instant dueAt) {}

  /** The schedule. */
  public record All(@Doc("The jobs, by name") List<Item> jobs) {}

  record Pruned(@Doc("How many rows were removed") long removed) {}

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(LIST, Tool.NoInput.class, All.class)
            .description("Lists the server's scheduled jobs, and how each last ended.")
            .effect(Effect.READ)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS)
            .command("jobs", "List the server's scheduled jobs.", "jobs")
            .view(JobTools::view)
            .handler(
                (_, _) ->
                    new All(
                        context
                            .database()
                            .list(
                                "SELECT * FROM server_job WHERE every > 0 ORDER BY name",
                                this::item))),
        Tool.named(PRUNING.tool(), Tool.NoInput.class, Pruned.class)
            .description(
                "Removes expired links, sessions, tokens, registrations and counters. A server does"
                    + " this hourly.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT, Trait.UNRECORDED)
            .handler((_, _) -> prune()));
  }

  private Pruned prune() {
    return new Pruned(
        Map.of(
                "server_grant",
                "expires_at",
                "server_client",
                "expires_at",
                "server_value",
                "expires_at",
                "quota",
                "ends_at")
            .entrySet()
            .stream()
            .mapToLong(
                table ->
                    context
                        .database()
                        .update(
                            "DELETE FROM "
                                + table.getKey()
                                + " WHERE "
                                + table.getValue()
                                + " <= ?",
                            context.clock().instant()))
            .sum());
  }

  private Item item(Row row) {
    String outcome = row.textOrNull("outcome");
    Instant since = row.instant("since");
    return new Item(
        row.text("name"),
        row.number("every") / 1000,
        row.instant("lease_ends").isAfter(context.clock().instant()),
        outcome == null ? null : since,
        outcome,
        since.plusMillis(row.number("every")));
  }

  private static View view(All all) {
    if (all.jobs().isEmpty()) {
      return new View().line("No job is scheduled. `selvedge serve` runs them.");
    }
    return new View()
        .table(
            List.of("JOB", "EVERY", "LAST OUTCOME", "NEXT"),
            all.jobs(),
            job ->
                List.of(
                    Tone.STRONG.of(job.name()),
                    Tone.PLAIN.of(Units.duration(Duration.ofSeconds(job.everySeconds()))),
                    Tone.PLAIN.of(requireNonNullElse(job.outcome(), "-")),
                    Tone.PLAIN.of(
                        job.running()
                            ? "running now"
                            : job.dueAt().truncatedTo(ChronoUnit.MINUTES).toString())));
  }
}
