package dev.selvedge.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.events.Event;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lists what the server or the dispatcher refused. What an outside system refuses is no such thing.
 */
public record ListRefusals(ToolsetContext context) {
  public static final String NAME = "list_refusals";

  /** How many to list. */
  public record Input(
      @Doc("How many to list; 50 by default") @Range(min = 1, max = 1_000)
          @Nullable Integer limit) {}

  /** One refusal. */
  public record Item(
      @Doc("When") Instant at,
      @Doc("The caller's name, or their id") String caller,
      @Doc("The route or tool") String target,
      @Doc("The error's code") String code,
      @Doc("What the caller was told") String reason) {}

  /** The list. */
  public record Output(@Doc("Newest first") List<Item> refusals) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Lists the latest requests and calls that were refused for who sent them, their size or"
                + " their rate.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Tool.Trait.NOT_FOR_MODELS)
        .command("events refused", "List the latest refused requests.", "events refused --limit 20")
        .view(ListRefusals::view)
        .handler(
            (input, _) ->
                new Output(
                    context
                        .database()
                        .list(
                            "SELECT at, tool, outcome, facts, coalesce((SELECT max(name) FROM"
                                + " server_key WHERE server_key.caller = event.caller), caller) AS"
                                + " who FROM event WHERE tool = ? OR (outcome <> 'ok' AND facts"
                                + " LIKE '{\"refused\":%') ORDER BY id DESC LIMIT ?",
                            ListRefusals::item,
                            RefusalLog.TOOL,
                            requireNonNullElse(input.limit(), 50))));
  }

  private static Item item(Row row) {
    RefusalLog.Facts facts =
        row.text("tool").equals(RefusalLog.TOOL)
            ? Json.read(row.text("facts"), RefusalLog.Facts.class)
            : new RefusalLog.Facts(
                row.text("tool"), Json.read(row.text("facts"), Event.Refusal.class).refused());
    return new Item(
        row.instant("at"), row.text("who"), facts.route(), row.text("outcome"), facts.reason());
  }

  private static View view(Output output) {
    if (output.refusals().isEmpty()) {
      return new View().line("Nothing has been refused.");
    }
    return new View()
        .table(
            List.of("WHEN", "CALLER", "TARGET", "CODE", "REASON"),
            output.refusals(),
            item ->
                List.of(
                    Tone.FAINT.of(item.at().truncatedTo(ChronoUnit.SECONDS).toString()),
                    Tone.STRONG.of(item.caller()),
                    Tone.PLAIN.of(item.target()),
                    Tone.BAD.of(item.code()),
                    Tone.PLAIN.of(item.reason())));
  }
}
