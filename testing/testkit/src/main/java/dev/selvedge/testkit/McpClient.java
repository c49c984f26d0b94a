package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One of the official TypeScript clients, connected to a server and steered line by line. */
public final class McpClient implements AutoCloseable {
  private static final JsonMapper JSON = JsonMapper.shared();

  /** Which client, speaking which protocol. */
  public enum Kind {
    /** The first-generation package, which opens with {@code initialize}. */
    SDK_1,
    /** The second-generation package as it comes, which also opens with {@code initialize}. */
    CLIENT_2,
    /** The second-generation package on protocol 2026-07-28. */
    CLIENT_2_MODERN
  }

  private final Process process;
  private final BufferedReader replies;
  private final Writer orders;

  private McpClient(ProcessBuilder driver) {
    try {
      process = driver.redirectError(ProcessBuilder.Redirect.PIPE).start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofVirtual().start(() -> process.errorReader(UTF_8).lines().forEach(System.err::println));
    replies = process.inputReader(UTF_8);
    orders = process.outputWriter(UTF_8);
  }

  /** Starts {@code server} on stdio, with its environment and folder. */
  public static McpClient spawning(Kind kind, ProcessBuilder server, boolean showsForms) {
    ProcessBuilder driver =
        Node.script("drive.mjs", kind.name(), String.valueOf(showsForms), "stdio");
    driver.command().addAll(server.command());
    driver.environment().clear();
    driver.environment().putAll(server.environment());
    return new McpClient(driver.directory(server.directory()));
  }

  /** Connects over Streamable HTTP with a bearer token. */
  public static McpClient connecting(Kind kind, String url, String token, boolean showsForms) {
    return new McpClient(
        Node.script("drive.mjs", kind.name(), String.valueOf(showsForms), "http", url, token));
  }

  /**
   * Calls a method of the client, such as {@code listTools}. A refusal comes back as {@code
   * thrown}.
   */
  public JsonNode invoke(String method, Object... arguments) {
    try {
      orders.write(JSON.writeValueAsString(List.of(method, List.of(arguments))) + "\n");
      orders.flush();
      String reply = replies.readLine();
      if (reply == null) {
        throw new AssertionError("The client ended; its standard error says why");
      }
      return JSON.readTree(reply);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #invoke}, with one argument written in JSON. */
  public JsonNode request(String method, String argument) {
    return invoke(method, JSON.readTree(argument));
  }

  /** The tool's result, with the {@code progress} and {@code questions} that came before it. */
  public JsonNode call(String tool, String arguments) {
    return invoke("call", tool, JSON.readTree(arguments));
  }

  @Override
  public void close() throws IOException {
    orders.close();
    try {
      if (!process.waitFor(Duration.ofSeconds(30))) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      process.destroyForcibly();
    }
  }
}
