package dev.selvedge.agent.acp;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.store.Session;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import dev.selvedge.mcp.stdio.LineReader;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import io.modelcontextprotocol.modern.McpException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers an editor's JSON-RPC, one message to a line. It reads on while prompts run. */
public final class AcpServer {
  private static final int MAX_MESSAGE_BYTES = 16 << 20;
  private static final int METHOD_NOT_FOUND = -32601;
  private static final int AUTH_REQUIRED = -32000;

  private final Agent agent;
  private final @Nullable String model;
  private final ConversationOptions.Limits limits;
  private final EditorConnection editor;
  private final Map<String, EditorSession> sessions = new ConcurrentHashMap<>();

  public AcpServer(
      Agent agent, @Nullable String model, ConversationOptions.Limits limits, PrintStream out) {
    this.agent = agent;
    this.model = model;
    this.limits = limits.without(agent.toolsWith(Trait.NOT_IN_EDITORS));
    this.editor = new EditorConnection(out);
  }

  /** Returns when the editor closes its end. */
  public void serve(InputStream in) {
    LineReader lines = new LineReader(in, MAX_MESSAGE_BYTES);
    try (ExecutorService prompts = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
          take(line, prompts);
        }
      } finally {
        sessions.values().forEach(EditorSession::cancel);
      }
    } catch (IOException e) {
      throw ToolError.io("read from the editor", e);
    } finally {
      sessions.values().forEach(session -> session.conversation().close());
    }
  }

  private void take(byte[] line, Executor prompts) {
    JsonNode message;
    try {
      message = JsonRpcMessages.parse(line);
    } catch (McpException e) {
      editor.send(JsonRpcMessages.error(Json.object().nullNode(), e));
      return;
    }
    Optional<ObjectNode> refusal = JsonRpcMessages.refusalOf(message);
    String method = JsonRpcMessages.methodOf(message);
    JsonNode params = message.path("params");
    JsonNode id = message.path("id");
    if (refusal.isPresent()) {
      editor.send(refusal.get());
    } else if (!message.has("method")) {
      editor.take(message);
    } else if (id.isMissingNode()) {
      if (method.equals("session/cancel")) {
        Optional.ofNullable(sessions.get(params.path("sessionId").asString("")))
            .ifPresent(EditorSession::cancel);
      }
    } else if (method.equals("session/prompt")) {
      attempt(id, () -> sessionIn(params).begin(params.path("prompt")))
          .ifPresent(turn -> prompts.execute(() -> respond(id, turn)));
    } else {
      Optional<JsonNode> result = respond(id, () -> answer(method, params));
      if (Set.of("session/new", "session/load", "session/resume").contains(method)) {
        result.ifPresent(
            opened -> sessionIn(opened.has("sessionId") ? opened : params).announceCommands());
      }
    }
  }

  private Optional<JsonNode> respond(JsonNode id, Supplier<JsonNode> work) {
    Optional<JsonNode> result = attempt(id, work);
    result.ifPresent(value -> editor.send(JsonRpcMessages.result(id, value)));
    return result;
  }

  private <T> Optional<T> attempt(JsonNode id, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (McpException e) {
      editor.send(JsonRpcMessages.error(id, e));
    } catch (RuntimeException | OutOfMemoryError e) {
      ToolError error = ExceptionMapper.explain(e);
      int code =
          switch (error.code()) {
            case VALIDATION, TOO_LARGE -> -32602;
            case NOT_FOUND -> -32002;
            case UNAUTHENTICATED -> AUTH_REQUIRED;
            case CANCELLED -> -32800;
            default -> -32603;
          };
      editor.send(
          JsonRpcMessages.error(
              id, new McpException(code, CredentialRedactor.redact(error.getMessage()))));
    }
    return Optional.empty();
  }

  private JsonNode answer(String method, JsonNode params) {
    switch (method) {
      case "initialize" -> {
        return introduction(params.path("clientCapabilities"));
      }
      case "session/new" -> {
        if (model == null && agent.core().settings().get(ModelSettings.DEFAULT).isBlank()) {
          throw new McpException(AUTH_REQUIRED, "No model is chosen. Run `selvedge agent setup`.");
        }
        EditorSession session = open(params, null);
        return modesOf(session).put("sessionId", session.conversation().id());
      }
      case "session/list" -> {
        return list(params);
      }
      case "session/load" -> {
        EditorSession session = reopen(params);
        agent.sessions().messages(session.conversation().id(), 0).stream()
            .map(message -> SessionUpdates.of(message, agent))
            .flatMap(List::stream)
            .forEach(session::send);
        return modesOf(session);
      }
      case "session/resume" -> {
        return modesOf(reopen(params));
      }
      case "session/set_mode" -> sessionIn(params).useMode(params.path("modeId").asString(""));
      case "session/close" -> close(sessionIn(params));
      case "authenticate" -> {}
      default ->
          throw new McpException(
              METHOD_NOT_FOUND, "There is no method '" + Texts.shorten(method, 80) + "'.");
    }
    return Json.object();
  }

  private static ObjectNode modesOf(EditorSession session) {
    return Json.object().set("modes", SessionUpdates.modes(session.conversation().mode()));
  }

  /** An editor that can open a terminal is offered set-up as the way to sign in. */
  private static JsonNode introduction(JsonNode capabilities) {
    boolean hasTerminal =
        capabilities.at("/auth/terminal").asBoolean(false)
            || capabilities.at("/_meta/terminal-auth").asBoolean(false);
    String setUp =
        """
        {"type": "terminal", "id": "setup", "name": "Choose a model and give its key", "args": ["--setup"]}
        """;
    return Json.parse(
        """
        {"protocolVersion": 1, "authMethods": [%s],
         "agentInfo": {"name": "selvedge", "title": "Selvedge", "version": "%s"},
         "agentCapabilities": {"loadSession": true,
           "promptCapabilities": {"image": true, "audio": false, "embeddedContext": true},
           "mcpCapabilities": {"http": true, "sse": false},
           "sessionCapabilities": {"list": {}, "resume": {}, "close": {}}}}
        """
            .formatted(hasTerminal ? setUp : "", Version.CURRENT),
        "The introduction");
  }

  private JsonNode list(JsonNode params) {
    ObjectNode result = Json.object();
    ArrayNode listed = result.putArray("sessions");
    for (Session session : agent.sessions().recent(params.path("cwd").stringValue(null), 200)) {
      listed
          .addObject()
          .put("sessionId", session.id())
          .put("cwd", session.folder())
          .put("title", session.title())
          .put("updatedAt", session.updatedAt().toString());
    }
    return result;
  }

  private EditorSession reopen(JsonNode params) {
    String id = params.path("sessionId").asString("");
    if (agent.sessions().find(id).isEmpty()) {
      return sessionIn(params);
    }
    Optional.ofNullable(sessions.get(id)).ifPresent(this::close);
    return open(params, id);
  }

  private EditorSession open(JsonNode params, @Nullable String resume) {
    File folder = new File(params.path("cwd").asString(""));
    if (!folder.isAbsolute() || !folder.isDirectory()) {
      throw ToolError.invalid("'cwd' must be the absolute path of a folder.");
    }
    EditorSession session =
        new EditorSession(
            editor,
            person ->
                agent.open(
                    new ConversationOptions(
                        "acp", folder.toPath(), person, model, resume, limits)));
    sessions.put(session.conversation().id(), session);
    session.conversation().attach(serversIn(params.path("mcpServers")));
    return session;
  }

  /** The editor's MCP servers, written as the settings would have them. */
  private static ObjectNode serversIn(JsonNode listed) {
    ObjectNode servers = Json.object();
    for (JsonNode given : listed) {
      ObjectNode server =
          servers.putObject(given.path("name").asString("server").replaceAll("[^\\w-]", "_"));
      Stream.of("command", "args", "url")
          .filter(given::has)
          .forEach(field -> server.set(field, given.path(field)));
      for (String field : List.of("env", "headers")) {
        given
            .path(field)
            .forEach(
                pair ->
                    server
                        .withObjectProperty(field)
                        .put(pair.path("name").asString(""), pair.path("value").asString("")));
      }
    }
    return servers;
  }

  private void close(EditorSession session) {
    session.cancel();
    sessions.remove(session.conversation().id());
    session.conversation().close();
  }

  private EditorSession sessionIn(JsonNode params) {
    String id = params.path("sessionId").asString("");
    return Optional.ofNullable(sessions.get(id))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "The session '"
                        + Texts.shorten(id, 60)
                        + "' is not open. Create or load it first."));
  }
}
