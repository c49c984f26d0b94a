package dev.selvedge.mcp.client;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.Version;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpClientSession;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One session with a server. It uses the SDK's session and not its typed client, which refuses a
 * whole listing for one odd schema and cannot withdraw a request.
 */
final class Connection implements AutoCloseable {
  /** The version that has no handshake, and is named in every request. */
  static final String MODERN = "2026-07-28";

  private static final String META = "io.modelcontextprotocol/";
  private static final int MAX_ROUNDS = 10;

  /** A server that has just refused the handshake is running, so it need not be waited for. */
  private static final Duration TO_DISCOVER = Duration.ofSeconds(10);

  private static final List<String> VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
  private static final TypeRef<JsonNode> TREE = new TypeRef<>() {};
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration FAREWELL = Duration.ofSeconds(2);

  private final McpClientTransport transport;
  private final McpClientSession session;
  private final @Nullable Supplier<StatelessHttpTransport> modernHttp;
  private final Duration toConnect;
  private final CompletableFuture<@Nullable JsonNode> greeting;
  private final CompletableFuture<ToolError> loss = new CompletableFuture<>();
  private volatile String version = VERSIONS.getFirst();

  /**
   * Begins the handshake, and does not wait for it. The handshake comes before the newer way, since
   * older servers may hang or exit on any other first message.
   *
   * @param modernHttp null where {@code transport} carries both ways
   */
  Connection(
      McpClientTransport transport,
      @Nullable Supplier<StatelessHttpTransport> modernHttp,
      Duration toConnect) {
    this.transport = transport;
    this.modernHttp = modernHttp;
    this.toConnect = toConnect;
    // An HTTP transport also reports trouble with its optional stream here, which loses nothing.
    transport.setExceptionHandler(
        trouble -> {
          if (trouble instanceof ToolError ended) {
            loss.complete(ended);
          }
        });
    this.session =
        new McpClientSession(
            Duration.ofDays(1),
            new RequestIdTracker(transport),
            Map.of("ping", _ -> Mono.just(Json.object())),
            Map.of(),
            connecting ->
                connecting.doOnError(trouble -> loss.complete(SdkErrors.explain(trouble))));
    ObjectNode hello = Json.object().put("protocolVersion", version);
    hello.putObject("capabilities");
    hello.set("clientInfo", ourName());
    this.greeting =
        session
            .sendRequest("initialize", hello, TREE)
            .flatMap(this::agree)
            .onErrorResume(this::discover)
            .toFuture();
  }

  private static ObjectNode ourName() {
    return Json.object().put("name", "selvedge").put("version", Version.CURRENT);
  }

  /** Tries the way without a handshake. A server that knows neither keeps its first refusal. */
  private Mono<JsonNode> discover(Throwable refusal) {
    if (SdkErrors.isAboutAccess(refusal) || loss.isDone()) {
      return Mono.error(refusal);
    }
    version = MODERN;
    return send("server/discover", Json.object())
        .timeout(TO_DISCOVER)
        .onErrorMap(
            trouble ->
                SdkErrors.isAboutAccess(trouble) || SdkErrors.isAboutVersions(trouble)
                    ? trouble
                    : refusal)
        .flatMap(
            found ->
                found
                        .path("supportedVersions")
                        .valueStream()
                        .anyMatch(each -> each.asString("").equals(MODERN))
                    ? Mono.just(asGreeting(found))
                    : Mono.error(refusal));
  }

  private static JsonNode asGreeting(JsonNode discovered) {
    return discovered
        .deepCopy()
        .asObject()
        .put("protocolVersion", MODERN)
        .set("serverInfo", discovered.path("_meta").get(META + "serverInfo"));
  }

  private Mono<JsonNode> send(String method, ObjectNode params) {
    if (!version.equals(MODERN)) {
      return versioned(session.sendRequest(method, params, TREE));
    }
    ObjectNode named = params.deepCopy();
    named
        .putObject("_meta")
        .put(META + "protocolVersion", MODERN)
        .set(META + "clientInfo", ourName())
        .putObject(META + "clientCapabilities");
    return modernHttp == null
        ? session.sendRequest(method, named, TREE)
        : modernHttp.get().send(method, named);
  }

  private Mono<JsonNode> agree(JsonNode answer) {
    version = answer.path("protocolVersion").asString("");
    if (!VERSIONS.contains(version)) {
      throw ToolError.conflict(
          "It speaks version '"
              + Texts.shorten(version, 40)
              + "' of MCP, and this client "
              + String.join(", ", VERSIONS)
              + " and "
              + MODERN
              + ".");
    }
    return versioned(session.sendNotification("notifications/initialized", Json.object()))
        .thenReturn(answer);
  }

  boolean isOpen() {
    return greeting.isDone() && !isLost();
  }

  boolean isLost() {
    return loss.isDone() || greeting.isCompletedExceptionally();
  }

  JsonNode greeting(Progress progress) {
    try {
      return await(greeting, toConnect, "connect_timeout", progress);
    } catch (ToolError e) {
      if (e.code() != ErrorCode.CANCELLED) {
        loss.complete(e);
        close();
      }
      throw e;
    }
  }

  JsonNode request(String method, ObjectNode params, Duration timeout, Progress progress) {
    greeting(progress);
    ObjectNode next = params;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      JsonNode result = exchange(method, next, timeout, progress);
      if (!result.path("resultType").asString("").equals("input_required")) {
        return result;
      }
      if (!result.path("inputRequests").isEmpty()) {
        throw ToolError.invalid(
            "It wants to ask the user or a model something, which this client does not pass on.");
      }
      next = params.deepCopy().set("requestState", result.get("requestState"));
    }
    throw new ToolError(
        ErrorCode.UNAVAILABLE, "It put its answer off " + MAX_ROUNDS + " times. Try again later.");
  }

  private JsonNode exchange(String method, ObjectNode params, Duration timeout, Progress progress) {
    RequestIdTracker.Note note = new RequestIdTracker.Note();
    CompletableFuture<@Nullable JsonNode> answer =
        send(method, params)
            .contextWrite(context -> context.put(RequestIdTracker.Note.class, note))
            .toFuture();
    try {
      return await(answer, timeout, "timeout", progress);
    } catch (ToolError e) {
      if (answer.cancel(true) && !loss.isDone()) {
        note.id().ifPresent(this::withdraw);
      } else if (SdkErrors.isLostSession(e) || e.code() == ErrorCode.NETWORK) {
        loss.complete(e);
      }
      throw e;
    }
  }

  private void withdraw(Object id) {
    versioned(
            session.sendNotification(
                "notifications/cancelled", Json.object().set("requestId", Json.tree(id))))
        .onErrorComplete()
        .subscribe();
  }

  private <T> Mono<T> versioned(Mono<T> exchange) {
    return exchange.contextWrite(
        context -> context.put(McpAsyncClient.NEGOTIATED_PROTOCOL_VERSION, version));
  }

  private JsonNode await(
      CompletableFuture<@Nullable JsonNode> answer,
      Duration timeout,
      String field,
      Progress progress) {
    long start = System.nanoTime();
    while (true) {
      try {
        return Optional.ofNullable(answer.get(POLL.toMillis(), TimeUnit.MILLISECONDS))
            .orElseGet(Json::object);
      } catch (ExecutionException e) {
        throw SdkErrors.explain(e);
      } catch (InterruptedException e) {
        throw ToolError.interrupted(e);
      } catch (TimeoutException e) {
        progress.checkCancelled();
        if (loss.isDone() && !answer.isDone()) {
          // Never the loss itself, which may say that trying again is safe.
          throw new ToolError(loss.join().code(), loss.join().getMessage());
        }
        if (System.nanoTime() - start > timeout.toNanos()) {
          throw new ToolError(
              ErrorCode.TIMEOUT,
              "It did not answer within "
                  + Units.duration(timeout)
                  + ". Its "
                  + field
                  + " in the settings allows longer.",
              e);
        }
      }
    }
  }

  @Override
  public void close() {
    loss.complete(new ToolError(ErrorCode.UNAVAILABLE, "The connection was closed. Try again."));
    try {
      versioned(transport.closeGracefully()).onErrorComplete().block(FAREWELL);
    } catch (RuntimeException _) {
      // A server that takes no farewell ends the session in its own time.
    }
  }
}
