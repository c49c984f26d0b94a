package dev.selvedge.gateway.report.collect;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Alarms kept beyond the Orchestrator's own seven days. */
public sealed interface AlarmArchive {
  int MAX_FILE = 512 << 20;

  /** A time for which every alarm was read. */
  record Span(Instant from, Instant to) {}

  /** All that is kept for one Orchestrator. */
  record Contents(int format, List<Alarm> alarms, List<Span> spans) {}

  Contents read();

  /** A later sighting of an alarm replaces the earlier, since it may have cleared since. */
  void add(List<Alarm> alarms, Span span);

  /** The usual place, which backups and replicas share. */
  record InDatabase(Database database, String api) implements AlarmArchive {
    @Override
    public Contents read() {
      return new Contents(
          1,
          database.list(
              "SELECT alarm FROM gateway_alarm WHERE api = ? ORDER BY raised_at",
              row -> Json.read(row.text("alarm"), Alarm.class),
              api),
          database.list(
              "SELECT * FROM gateway_alarm_span WHERE api = ?",
              row -> new Span(row.instant("from_at"), row.instant("to_at")),
              api));
    }

    @Override
    public void add(List<Alarm> alarms, Span span) {
      database.change(
          sql -> {
            alarms.forEach(
                alarm ->
                    sql.update(
                        "INSERT INTO gateway_alarm (api, id, raised_at, alarm) VALUES (?, ?, ?, ?)"
                            + " ON CONFLICT (api, id) DO UPDATE SET alarm = excluded.alarm",
                        api,
                        alarm.key(),
                        alarm.raised(),
                        Json.compact(alarm)));
            sql.update(
                "INSERT INTO gateway_alarm_span (api, from_at, to_at) VALUES (?, ?, ?)",
                api,
                span.from(),
                span.to());
          });
    }
  }

  /**
   * A file of the user's choosing, read together with any {@link EdgeConnectMcpArchive} beside it.
   */
  record InFile(Path file) implements AlarmArchive {
    @Override
    public Contents read() {
      EdgeConnectMcpArchive foreign = new EdgeConnectMcpArchive(file.resolveSibling(""));
      Contents own = own();
      return new Contents(
          1,
          Alarms.merge(foreign.alarms(), own.alarms()),
          Stream.concat(foreign.spans().stream(), own.spans().stream()).toList());
    }

    private Contents own() {
      if (!Files.exists(file)) {
        return new Contents(1, List.of(), List.of());
      }
      JsonNode tree = Json.parse(Texts.read(file, MAX_FILE), file.toString());
      if (tree.path("format").asInt(1) > 1) {
        throw ToolError.conflict(file + " was written by a newer Selvedge. Upgrade this one.");
      }
      return Binder.TOLERANT.bind(tree, Contents.class, "");
    }

    @Override
    public void add(List<Alarm> alarms, Span span) {
      try (ProcessLock _ =
          ProcessLock.acquire(
              file.resolveSibling("lock"), "Waiting for the archive", Progress.NONE)) {
        Contents old = own();
        AtomicFile.write(
            file,
            Json.compact(
                new Contents(
                    1,
                    Alarms.merge(old.alarms(), alarms),
                    Stream.concat(old.spans().stream(), Stream.of(span)).toList())));
      }
    }
  }
}
