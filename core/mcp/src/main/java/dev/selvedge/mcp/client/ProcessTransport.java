package dev.selvedge.mcp.client;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.io.rpc.JsonRpcProcess;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/**
 * A server on a child's standard streams. The SDK's own transport stops at the first line that is
 * not JSON, does not notice an exit, and leaves the child's children running.
 */
final class ProcessTransport implements McpClientTransport {
  static final int MAX_MESSAGE = 16 << 20;

  private static final int LAST_WORDS = 600;

  private final JsonRpcProcess process;
  private final McpJsonMapper mapper = JsonRpcMessages.sdkMapper();
  private volatile Consumer<Throwable> onEnd = _ -> {};

  private ProcessTransport(JsonRpcProcess process) {
    this.process = process;
  }

  static McpClientTransport start(Subprocess command) {
    try {
      return new ProcessTransport(new JsonRpcProcess(command));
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
    process.listen(
        MAX_MESSAGE,
        new JsonRpcProcess.Listener() {
          @Override
          public void line(String line) {
            parse(line).ifPresent(message -> handler.apply(Mono.just(message)).subscribe());
          }

          @Override
          public void ended(boolean tooLong) {
            onEnd.accept(
                tooLong
                    ? ToolError.tooLarge(
                        "It sent a message of over "
                            + Units.bytes(MAX_MESSAGE)
                            + ". Ask it for less.")
                    : exited());
          }
        });
    return Mono.empty();
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromCallable(() -> mapper.writeValueAsString(message))
        .doOnNext(process::send)
        .then();
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return mapper.convertValue(data, type);
  }

  @Override
  public Mono<Void> closeGracefully() {
    process.close();
    return Mono.empty();
  }

  private ToolError exited() {
    List<String> lines =
        process.lastLines().stream().filter(line -> line.length() <= LAST_WORDS).toList();
    while (String.join(" ", lines).length() > LAST_WORDS) {
      lines = lines.subList(1, lines.size());
    }
    String said = ControlCodes.oneLine(String.join(" ", lines));
    return new ToolError(
        ErrorCode.UNAVAILABLE,
        "It "
            + process.howItEnded()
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
}
