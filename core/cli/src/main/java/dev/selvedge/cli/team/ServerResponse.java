package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Response;
import dev.selvedge.io.http.RetryAfter;
import dev.selvedge.server.rest.ProgressEvents;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** How a server's response ended, whether it came whole or after reports of progress. */
record ServerResponse(int status, String body, Optional<String> retryAfter) {
  private static final String DATA = "data:";

  static ServerResponse read(Response head, InputStream body, Progress progress)
      throws IOException {
    if (!head.header("Content-Type").startsWith("text/event-stream")) {
      return new ServerResponse(
          head.status(),
          new String(body.readAllBytes(), UTF_8),
          head.headers().firstValue(RetryAfter.HEADER));
    }
    BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    try {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.startsWith(DATA)) {
          continue;
        }
        JsonNode event = Json.parse(line.substring(DATA.length()), "The server's event");
        if (event.has("status")) {
          ProgressEvents.End end = Binder.TOLERANT.bind(event, ProgressEvents.End.class, "");
          Optional<String> wait = end.body().at("/error/details/retry_after_seconds").asStringOpt();
          lines.transferTo(Writer.nullWriter()); // Only then can the connection be used again.
          return new ServerResponse(end.status(), Json.compact(end.body()), wait);
        }
        ProgressEvents.Step step = Binder.TOLERANT.bind(event, ProgressEvents.Step.class, "");
        progress.report(
            Texts.shorten(ControlCodes.oneLine(step.stage()), 200), step.done(), step.total());
      }
    } catch (ToolError e) {
      throw new IOException("An event cannot be read", e);
    }
    throw new IOException("The events ended without a result");
  }
}
