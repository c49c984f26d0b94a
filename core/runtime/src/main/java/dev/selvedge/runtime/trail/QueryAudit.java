package dev.selvedge.runtime.trail;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches the audit trail. */
public final class QueryAudit {
  record Input(
      @Doc("Only records from this time or date on") @Nullable Instant since,
      @Doc("Only this tool") @Nullable String tool,
      @Doc("Only this caller") @Nullable String caller,
      @Doc("Only calls to this API") @Alias("orchestrator") @Nullable String api,
      @Doc("Only calls that failed or were refused") boolean failed,
      @Doc("Only records that hold this text") @Nullable String contains,
      @Doc("How many of the newest to give; 50 by default") @Range(min = 1, max = 100_000)
          @Nullable Integer limit) {}

  record Output(@Doc("The records, oldest first") List<AuditRecord> records) {}

  private final AuditTrail trail;

  public QueryAudit(AuditTrail trail) {
    this.trail = trail;
  }

  public Tool<?, ?> tool() {
    return Tool.named("query_audit", Input.class, Output.class)
        .description("Searches the audit trail of calls to outside systems.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .command(
            "audit",
            "Search the audit trail.",
            "audit --tool api_write --since 2026-01-31",
            "audit --failed")
        .view(QueryAudit::view)
        .handler((input, _) -> query(input));
  }

  private Output query(Input input) {
    Deque<AuditRecord> newest = new ArrayDeque<>();
    trail.read(
        entry -> {
          if (matches(entry, input)) {
            newest.addLast(entry);
          }
          if (newest.size() > requireNonNullElse(input.limit(), 50)) {
            newest.removeFirst();
          }
        });
    return new Output(List.copyOf(newest));
  }

  private static boolean matches(AuditRecord entry, Input input) {
    return (input.since() == null || !entry.at().isBefore(input.since()))
        && (input.tool() == null || input.tool().equals(entry.tool()))
        && (input.caller() == null || input.caller().equals(entry.caller()))
        && (input.api() == null || input.api().equalsIgnoreCase(fact(entry, "api")))
        && (!input.failed() || entry.error() != null)
        && (input.contains() == null || Json.compact(entry).contains(input.contains()));
  }

  private static String fact(AuditRecord entry, String name) {
    return entry.facts() == null ? "" : entry.facts().path(name).asString("");
  }

  private static View view(Output output) {
    if (output.records().isEmpty()) {
      return new View().line("No record matches.");
    }
    return new View()
        .table(
            List.of("TIME", "CALLER", "TOOL", "OUTCOME", "WHAT"),
            output.records(),
            entry ->
                List.of(
                    Tone.FAINT.of(entry.at().truncatedTo(ChronoUnit.SECONDS).toString()),
                    Tone.PLAIN.of(entry.caller()),
                    Tone.STRONG.of(entry.tool()),
                    (entry.error() == null ? Tone.GOOD : Tone.BAD).of(entry.outcome()),
                    Tone.PLAIN.of(
                        Stream.of("api", "method", "path", "step")
                            .map(name -> fact(entry, name))
                            .collect(joining(" ")))));
  }
}
