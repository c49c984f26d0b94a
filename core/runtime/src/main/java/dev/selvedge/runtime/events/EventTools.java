package dev.selvedge.runtime.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Job;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.db.DeletedDataEraser;
import dev.selvedge.runtime.home.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;

/** Archives old events, and writes the whole log out. */
public final class EventTools {
  public static final Setting<Integer> KEEP_DAYS =
      new Setting<>(
          "events.keep_days",
          Integer.class,
          90,
          "Days after which an event moves to the compressed archive");
  public static final Job ROTATION =
      new Job("archive_events", new Tool.NoInput(), Duration.ofDays(1));

  record Destination(
      @Doc("Where to write JSON lines; gzipped if it ends in .gz") @Positional("FILE") String file,
      @Doc("Replace the file if it exists") boolean force) {}

  record Count(@Doc("How many events") long events) {}

  private final Supplier<? extends Database> database;
  private final Settings settings;
  private final DeletedDataEraser eraser;
  private final Environment environment;

  public EventTools(
      Supplier<? extends Database> database,
      Settings settings,
      Environment environment,
      DeletedDataEraser eraser) {
    this.eraser = eraser;
    this.database = database;
    this.settings = settings;
    this.environment = environment;
  }

  public Tool<?, ?> archive() {
    return Tool.named(ROTATION.tool(), Tool.NoInput.class, Count.class)
        .description(
            "Moves events older than events.keep_days into the compressed archive. A server does"
                + " this daily.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command("events archive", "Move old events into the compressed archive.", "events archive")
        .text(count -> "Archived " + Units.count(count.events(), "event") + ".")
        .handler(
            (_, _) -> {
              eraser.catchUp();
              return new Count(
                  new EventArchive(database.get())
                      .rotate(
                          environment
                              .clock()
                              .instant()
                              .minus(Duration.ofDays(Math.max(1, settings.get(KEEP_DAYS))))));
            });
  }

  public Tool<?, ?> export() {
    return Tool.named("export_events", Destination.class, Count.class)
        .description("Writes every event, archived ones included, to a file of JSON lines.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "events export",
            "Write the whole event log to a file.",
            "events export events.jsonl.gz")
        .text(count -> "Wrote " + Units.count(count.events(), "event") + ".")
        .handler(
            (input, _) ->
                writeTo(AtomicFile.vacant(environment.resolve(input.file()), input.force())));
  }

  private Count writeTo(Path file) {
    AtomicLong count = new AtomicLong();
    AtomicFile.write(
        file,
        raw -> {
          try (OutputStream out =
              file.toString().endsWith(".gz") ? new GZIPOutputStream(raw) : raw) {
            new EventArchive(database.get())
                .forEach(
                    event -> {
                      try {
                        out.write((Json.compact(event) + "\n").getBytes(UTF_8));
                        count.incrementAndGet();
                      } catch (IOException e) {
                        throw ToolError.io("write " + file, e);
                      }
                    });
          }
        });
    return new Count(count.get());
  }
}
