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
import dev.selvedge.runtime.backup.HomeStorage;
import dev.selvedge.runtime.backup.PreRestoreBackups;
import dev.selvedge.runtime.db.DeletedDataEraser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Deletes one caller's records from every toolset, the event log and its archive. */
public final class DeleteCallerData {
  record Input(
      @Doc("Whose records to delete; only an admin may name someone else") @Range(max = 200)
          @Nullable String caller) {}

  record Output(
      @Doc("Whose records were deleted") String caller,
      @Doc("How many of each kind") Map<String, Long> deleted,
      @Doc("Where traces or copies of them remain") List<String> warnings) {}

  private final HomeStorage storage;
  private final Supplier<? extends Database> database;
  private final DeletedDataEraser eraser;
  private final Map<String, Toolset> toolsets;

  public DeleteCallerData(
      HomeStorage storage, DeletedDataEraser eraser, Map<String, Toolset> toolsets) {
    this.storage = storage;
    this.database = storage.database();
    this.eraser = eraser;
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
        .view(DeleteCallerData::view)
        .handler(this::forget);
  }

  private static View view(Output output) {
    View view =
        new View()
            .table(
                List.of("RECORDS", "DELETED"),
                List.copyOf(output.deleted().entrySet()),
                count ->
                    List.of(
                        Tone.PLAIN.of(count.getKey()),
                        Tone.PLAIN.of(Units.number(count.getValue()))));
    output.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return view;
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
    List<String> warnings = new ArrayList<>();
    boolean isLocal = call.caller().local();
    // A server's caller must not be able to hold up the others by asking again and again.
    if ((isLocal || deleted.values().stream().anyMatch(count -> count > 0))
        && !eraser.erase(!isLocal)) {
      warnings.add(
          "Traces may stay in the database's files until `selvedge events archive` next runs, as it"
              + " does daily on a server.");
    }
    if (isLocal) {
      List<Path> copies = new ArrayList<>(new PreRestoreBackups(storage.home()).all());
      if (storage.database().get().dialect().isRemote()
          && Files.exists(storage.home().databaseFile())) {
        copies.add(storage.home().databaseFile());
      }
      copies.forEach(
          copy ->
              warnings.add(
                  copy
                      + " is an earlier copy of this home, which was not changed. Delete it too."));
    }
    return new Output(caller, deleted, warnings);
  }
}
