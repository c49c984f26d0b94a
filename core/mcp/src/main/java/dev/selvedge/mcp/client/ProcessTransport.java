package dev.selvedge.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.mcp.protocol.Wire;
import dev.selvedge.mcp.stdio.LineReader;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/**
 * A server on a child's standard streams. The SDK's own transport stops at the first line that is
 * not JSON, does not notice an exit, and leaves the child's children running.
 */
final class ProcessTransport implements McpClientTransport {
  static final int MAX_MESSAGE = 16 << 20;

  private static final int LAST_WORDS = 600;
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Process process;
  private final McpJsonMapper mapper = Wire.sdkMapper();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().name("mcp-input").factory());
  private final Thread complaints;
  private volatile String lastWords = "";
  private volatile Consumer<Throwable> onEnd = _ -> {};

  private ProcessTransport(Process process) {
    this.process = process;
    this.complaints =
        Thread.ofPlatform().daemon().name("mcp-errors").unstarted(this::readComplaints);
  }

  static McpClientTransport start(ProcessBuilder command) {
    try {
      return new ProcessTransport(command.start());
    } catch (IOException e) {
      throw ToolError.io("start it", e);
    }
  }

  @Override
  public void setExceptionHandler(Consumer<Throwable> handler) {
    onEnd = handler;
  }

  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    complaints.start();
    Thread.ofPlatform()
        .daemon()
        .name("mcp-output")
        .start(() -> onEnd.accept(readMessages(handler)));
    return Mono.empty();
  }

  /** Never waits, since the child may never read. */
  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromRunnable(() -> writer.execute(() -> write(message)));
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  /** Asks by closing its input, then by a signal, and then ends all that it started. */
  @Override
  public synchronized Mono<Void> closeGracefully() {
    if (!writer.isShutdown()) {
      List<ProcessHandle> tree =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      writer.execute(this::closeInput);
      writer.shutdown();
      if (!hasEnded()) {
        tree.forEach(ProcessHandle::destroy);
        hasEnded();
      }
      tree.forEach(ProcessHandle::destroyForcibly);
    }
    return Mono.empty();
  }

  private void write(JSONRPCMessage message) {
    try {
      process.getOutputStream().write((mapper.writeValueAsString(message) + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException _) {
      // The child has gone, which the reader reports with its last words.
    }
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // It has gone already.
    }
  }

  /** Returns why there are no more. */
  private ToolError readMessages(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    try {
      LineReader lines = new LineReader(process.getInputStream(), MAX_MESSAGE);
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        if (line.length > MAX_MESSAGE) {
          return ToolError.tooLarge(
              "It sent a message of over " + Units.bytes(MAX_MESSAGE) + ". Ask it for less.");
        }
        parse(Texts.decode(line))
            .ifPresent(message -> handler.apply(Mono.just(message)).subscribe());
      }
      complaints.join(GRACE);
    } catch (IOException | InterruptedException _) {
      // However its output ended, the server is of no more use.
    }
    String said = Controls.oneLine(lastWords);
    return new ToolError(
        ErrorCode.UNAVAILABLE,
        (hasEnded() ? "It exited with code " + process.exitValue() : "It closed its output")
            + (said.isBlank() ? "." : ", saying: " + said)
            + " The next call starts it again.");
  }

  /** Many servers print a banner or a log line among their messages. */
  private Optional<JSONRPCMessage> parse(String line) {
    try {
      return Optional.of(McpSchema.deserializeJsonRpcMessage(mapper, line));
    } catch (IOException | RuntimeException _) {
      return Optional.empty();
    }
  }

  /** Keeps whole lines, so that no secret is cut and so escapes being hidden. */
  private void readComplaints() {
    try {
      LineReader lines = new LineReader(process.getErrorStream(), LAST_WORDS);
      Deque<String> kept = new ArrayDeque<>();
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        String text = Texts.decode(line);
        if (line.length <= LAST_WORDS && !text.startsWith("at ")) {
          kept.addLast(text);
          while (String.join(" ", kept).length() > LAST_WORDS) {
            kept.removeFirst();
          }
          lastWords = String.join(" ", kept);
        }
      }
    } catch (IOException _) {
      // What it has said so far stands.
    }
  }

  private boolean hasEnded() {
    try {
      return process.waitFor(GRACE);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
