package dev.selvedge.gateway.report.collect;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.Alarm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads, and never changes, what edgeconnect-mcp kept for one Orchestrator: a file of alarms for
 * each month under {@code alarms}, and in {@code coverage.json} the times for which they are whole.
 */
record EdgeConnectMcpArchive(Path folder) {
  List<Alarm> alarms() {
    Path months = folder.resolve("alarms");
    if (!Files.isDirectory(months)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(months)) {
      return files
          .filter(file -> file.toString().endsWith(".jsonl"))
          .sorted()
          .flatMap(EdgeConnectMcpArchive::alarmsIn)
          .toList();
    } catch (IOException e) {
      throw ToolError.io("read " + months, e);
    }
  }

  List<AlarmArchive.Span> spans() {
    Path file = folder.resolve("coverage.json");
    if (!Files.exists(file)) {
      return List.of();
    }
    return Json.parse(Texts.read(file, AlarmArchive.MAX_FILE), file.toString())
        .path("alarms")
        .valueStream()
        .filter(span -> span.path(0).canConvertToLong() && span.path(1).canConvertToLong())
        .map(
            span ->
                new AlarmArchive.Span(
                    Instant.ofEpochMilli(span.path(0).asLong()),
                    Instant.ofEpochMilli(span.path(1).asLong())))
        .toList();
  }

  /** A broken line is an error, since the coverage would otherwise vouch for what was lost. */
  private static Stream<Alarm> alarmsIn(Path file) {
    return Texts.read(file, AlarmArchive.MAX_FILE)
        .lines()
        .filter(line -> !line.isBlank())
        .flatMap(line -> Alarm.allIn(Json.parse(line, "A line of " + file), false).stream());
  }
}
