package dev.selvedge.mcp.client;

import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Tells whoever makes a request which id the session gave it, so that it can be withdrawn. */
record RequestIdTracker(McpClientTransport inner) implements McpClientTransport {
  /** Travels in a request's context. */
  static final class Note {
    private volatile @Nullable Object id;

    Optional<Object> id() {
      return Optional.ofNullable(id);
    }
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.deferContextual(
        context -> {
          if (message instanceof JSONRPCRequest request && context.hasKey(Note.class)) {
            context.get(Note.class).id = request.id();
          }
          return inner.sendMessage(message);
        });
  }

  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    return inner.connect(handler);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return inner.closeGracefully();
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return inner.unmarshalFrom(data, type);
  }
}
