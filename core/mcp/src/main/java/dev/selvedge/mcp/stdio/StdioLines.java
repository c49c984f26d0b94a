package dev.selvedge.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.mcp.methods.ToolResultFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The lines to and from a client. It starts reading before the rest of the program has loaded, and
 * until then answers opening requests from what was saved. Those requests still reach the server,
 * marked as answered, which learns the client's terms from them and checks what was said.
 */
public final class StdioLines {
  public static final int MAX_LINE = 16 << 20;
  private static final int READ_AHEAD = 64;

  /** A line as it arrived. */
  static final class Line {
    static final Line END = new Line(new byte[0], null, false);

    final byte[] bytes;
    final @Nullable HandshakeRequest opening;
    final boolean answered;

    Line(byte[] bytes, @Nullable HandshakeRequest opening, boolean answered) {
      this.bytes = bytes;
      this.opening = opening;
      this.answered = answered;
    }
  }

  private final OutputStream out;
  private final HandshakeCache saved;
  private final BlockingQueue<Line> lines = new ArrayBlockingQueue<>(READ_AHEAD);
  private volatile boolean serverIsUp;
  private ToolResultFormat form = ToolResultFormat.STRUCTURED;

  private StdioLines(OutputStream out, HandshakeCache saved) {
    this.out = out;
    this.saved = saved;
  }

  public static StdioLines open(InputStream in, OutputStream out, HandshakeCache saved) {
    StdioLines pipe = new StdioLines(out, saved);
    Thread.ofPlatform().daemon().name("mcp-reader").start(() -> pipe.readAll(in));
    return pipe;
  }

  HandshakeCache saved() {
    return saved;
  }

  /** Waits for the next line, which is {@link Line#END} after the last. */
  Line take() throws InterruptedException {
    serverIsUp = true;
    return lines.take();
  }

  /** Writes one whole line, from any thread. */
  synchronized void send(byte[] message) {
    byte[] line = Arrays.copyOf(message, message.length + 1);
    line[message.length] = '\n';
    try {
      out.write(line);
      out.flush();
    } catch (IOException _) {
      // The client has gone, and its end of our input closes with it.
    }
  }

  private void readAll(InputStream in) {
    LineReader reader = new LineReader(in, MAX_LINE);
    try {
      try {
        for (byte[] bytes = reader.next(); bytes != null; bytes = reader.next()) {
          lines.put(receive(bytes));
        }
      } catch (IOException _) {
        // A broken input ends the session as a closed one does.
      } finally {
        lines.put(Line.END);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Line receive(byte[] bytes) {
    HandshakeRequest opening = HandshakeRequest.in(bytes, form);
    form = opening == null ? form : opening.form();
    String result = opening == null || serverIsUp ? null : saved.resultOf(opening.key());
    if (opening != null && result != null) {
      send(
          ("{\"jsonrpc\":\"2.0\",\"id\":" + opening.id() + ",\"result\":" + result + "}")
              .getBytes(UTF_8));
    }
    return new Line(bytes, opening, result != null);
  }
}
