package dev.selvedge.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Run;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A bare MCP client for a spawned server, so that a timing holds next to nothing of its own. */
public final class StdioSession implements AutoCloseable {
  private final Process server;
  private final BufferedReader replies;
  private final BufferedWriter requests;
  private int id;

  /** Spawns the server and completes the handshake. */
  public StdioSession(ProcessBuilder command) throws IOException {
    server = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    replies = server.inputReader(UTF_8);
    requests = server.outputWriter(UTF_8);
    request(
        "initialize",
        """
        {"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}\
        """);
    send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}");
  }

  /** Sends a request with parameters in JSON, and returns its result. */
  public JsonNode request(String method, String parameters) throws IOException {
    send(
        "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":%s}"
            .formatted(++id, method, parameters));
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      JsonNode reply = Json.parse(line, "a reply");
      if (reply.path("id").asInt(-1) == id) {
        if (!reply.has("result") || reply.path("result").path("isError").asBoolean(false)) {
          throw new IOException(method + " failed: " + line);
        }
        return reply.path("result");
      }
    }
    throw new IOException("The server ended before it answered " + method);
  }

  /** Calls a tool with its input record, and returns its output. */
  public JsonNode call(String tool, Record input) throws IOException {
    return request(
            "tools/call", "{\"name\":\"" + tool + "\",\"arguments\":" + Json.compact(input) + "}")
        .path("structuredContent");
  }

  /** The server's resident memory, mapped files included. */
  public long residentBytes() {
    String kibibytes =
        Run.of(new ProcessBuilder("ps", "-o", "rss=", "-p", "" + server.pid()), "").success();
    return Long.parseLong(kibibytes.strip()) << 10;
  }

  private void send(String message) throws IOException {
    requests.write(message + "\n");
    requests.flush();
  }

  @Override
  public void close() throws IOException {
    requests.close();
    server.onExit().completeOnTimeout(server, 10, TimeUnit.SECONDS).join().destroy();
  }
}
