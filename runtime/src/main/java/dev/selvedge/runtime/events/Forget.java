package dev.selvedge.runtime.events;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.text.Units;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Deletes one caller's records from every toolset, the event log and its archive. */
public final class Forget {
  record Input(
      @Doc("Whose records to delete; only an admin may name someone else") @Range(max = 200)
          @Nullable String caller) {}

  record Output(
      @Doc("Whose records were deleted") String caller,
      @Doc("How many of each kind") Map<String, Long> deleted) {}

  private final Supplier<? extends Database> database;
  private final Map<String, Toolset> toolsets;

  public Forget(Supplier<? extends Database> database, Map<String, Toolset> toolsets) {
    this.database = database;
    this.toolsets = toolsets;
  }

  public Tool<?, ?> tool() {
    return Tool.named("forget", Input.class, Output.class)
        .description(
            "Deletes a caller's searches, loads, ratings, stars, reports and events, archived ones"
                + " included.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.READER)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT, Trait.UNRECORDED, Trait.UNSCOPED)
        .command(
            "forget",
            "Delete everything that is recorded about your use.",
            "forget",
            "forget --caller key_3f9c0a1b")
        .view(
            output ->
                new View()
                    .table(
                        List.of("RECORDS", "DELETED"),
                        List.copyOf(output.deleted().entrySet()),
                        count ->
                            List.of(
                                Tone.PLAIN.of(count.getKey()),
                                Tone.PLAIN.of(Units.number(count.getValue())))))
        .handler(this::forget);
  }

  private Output forget(Input input, Call call) {
    String caller = requireNonNullElse(input.caller(), call.caller().id());
    if (!caller.equals(call.caller().id()) && !call.caller().role().includes(Role.ADMIN)) {
      throw ToolError.forbidden(
          "Only an admin may delete someone else's records. Leave out 'caller' to delete your"
              + " own.");
    }
    Map<String, Long> deleted = new LinkedHashMap<>();
    database
        .get()
        .change(
            sql -> {
              toolsets
                  .values()
                  .forEach(
                      toolset ->
                          toolset
                              .forget(sql, caller)
                              .forEach(
                                  (kind, count) -> deleted.merge(kind, (long) count, Long::sum)));
              deleted.put(
                  "events", (long) sql.update("DELETE FROM event WHERE caller = ?", caller));
            });
    deleted.merge("events", new EventArchive(database.get()).forget(caller), Long::sum);
    return new Output(caller, deleted);
  }
}
