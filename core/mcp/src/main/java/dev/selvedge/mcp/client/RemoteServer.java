package dev.selvedge.mcp.client;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One server. It is started when it is first needed, and again after its connection is lost. */
final class RemoteServer implements AutoCloseable {
  private static final int MAX_PAGES = 100;

  private final ToolsetContext context;
  private final String name;
  private final JsonNode written;
  private final boolean attached;
  private final VariableResolver references;
  private final Lazy<ServerEntry> entry;
  private final Lazy<ServerEndpoint> endpoint;
  private @Nullable Connection connection;
  private boolean closed;
  private volatile @Nullable ToolError lastFailure;

  RemoteServer(ToolsetContext context, String name, JsonNode written, boolean attached) {
    this.context = context;
    this.name = name;
    this.written = written;
    this.attached = attached;
    this.references = new VariableResolver(context, attached);
    this.entry = new Lazy<>(() -> ServerEntry.read(name, written));
    this.endpoint = new Lazy<>(() -> new ServerEndpoint(context, name, entry.get(), references));
  }

  String name() {
    return name;
  }

  ServerEntry entry() {
    return entry.get();
  }

  ServerEndpoint endpoint() {
    if (entry().url() == null) {
      throw ToolError.invalid(
          name + " is a program, which has no sign-in. Give it a key in its env.");
    }
    return endpoint.get();
  }

  VariableResolver references() {
    return references;
  }

  /** Throws unless all that its program needs in order to start is there. */
  String findProgram() {
    ServerLaunch.of(context.environment(), entry(), references, attached);
    return entry().command() + " and its folder are there";
  }

  boolean isWritten(JsonNode other) {
    return written.equals(other);
  }

  /** What is wrong with the entry itself. */
  Optional<String> fault() {
    try {
      entry();
      return Optional.empty();
    } catch (ToolError e) {
      return Optional.of(e.getMessage());
    }
  }

  /** A faulty entry counts, so that its fault is reported. */
  boolean isEnabled() {
    return fault().isPresent() || entry().isEnabled();
  }

  String introduction() {
    String description = fault().isPresent() ? null : entry().description();
    return description == null
        ? name
        : name + " (" + Texts.shorten(ControlCodes.oneLine(description), 200) + ")";
  }

  synchronized boolean isConnected() {
    return connection != null && connection.isOpen();
  }

  Optional<ToolError> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  void warmUp() {
    try {
      connect();
    } catch (ToolError e) {
      lastFailure = e;
    }
  }

  /** How the server introduced itself. */
  JsonNode greeting(Progress progress) {
    return over(open -> open.greeting(progress), progress);
  }

  /** The tools that the entry lets through, as the server describes them now. */
  List<JsonNode> tools(Progress progress) {
    if (!greeting(progress).path("capabilities").has("tools")) {
      return List.of();
    }
    List<JsonNode> tools = new ArrayList<>();
    ObjectNode params = Json.object();
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      JsonNode page = request("tools/list", params, progress);
      page.path("tools")
          .valueStream()
          .filter(tool -> entry().offers(tool.path("name").asString("")))
          .forEach(tools::add);
      if (page.path("nextCursor").asString("").isEmpty()) {
        return tools;
      }
      params.set("cursor", page.path("nextCursor"));
    }
    throw ToolError.tooLarge(
        "The MCP server " + name + " lists over " + MAX_PAGES + " pages of tools.");
  }

  JsonNode request(String method, ObjectNode params, Progress progress) {
    return over(open -> open.request(method, params, entry().toAnswer(), progress), progress);
  }

  /** Tries a second time only where the server is sure not to have acted on the first. */
  private JsonNode over(Function<Connection, JsonNode> exchange, Progress progress) {
    try {
      JsonNode answer;
      try {
        answer = exchange.apply(connect());
      } catch (ToolError e) {
        if (e.code() == ErrorCode.UNAUTHENTICATED) {
          endpoint().renewAfterRefusal(e, progress);
        } else if (!SdkErrors.isLostSession(e)) {
          throw e;
        }
        answer = exchange.apply(connect());
      }
      lastFailure = null;
      return references.hide(answer);
    } catch (ToolError e) {
      // The cause is left out, since it may quote a secret.
      ToolError told =
          new ToolError(
              e.code(), "The MCP server " + name + ": " + references.hide(e.getMessage()));
      lastFailure = e.code() == ErrorCode.CANCELLED ? null : told;
      throw told;
    }
  }

  private synchronized Connection connect() {
    if (closed || !entry().isEnabled()) {
      throw ToolError.conflict(
          closed
              ? "Its settings have just changed. Try again."
              : "It is disabled. `selvedge mcp enable " + name + "` switches it on.");
    }
    if (entry().url() != null) {
      endpoint().prepare();
    }
    if (connection == null || connection.isLost()) {
      disconnect();
      connection =
          entry().url() == null
              ? new Connection(
                  ProcessTransport.start(
                      ServerLaunch.of(context.environment(), entry(), references, attached)),
                  null,
                  entry().toConnect())
              : new Connection(endpoint().transport(), endpoint().modern(), entry().toConnect());
    }
    return connection;
  }

  synchronized void disconnect() {
    if (connection != null) {
      connection.close();
      connection = null;
    }
    lastFailure = null;
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }
}
