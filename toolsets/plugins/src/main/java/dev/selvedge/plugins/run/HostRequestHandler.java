package dev.selvedge.plugins.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Remark;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.manifest.ManifestNames;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.manifest.PluginKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers one plugin's {@code host:*} requests, each only if its manifest declares it. */
final class HostRequestHandler {
  private static final int NOT_GRANTED = -32001;
  private static final int MEMORY = -32002;
  private static final int SECRET = -32003;
  private static final int INJECTION = -32004;
  private static final int REENTRY = -32005;
  private static final int FAILURE = -32006;
  private static final int NO_METHOD = -32601;
  private static final int BAD_PARAMS = -32602;

  private static final int SECRET_READS_A_MINUTE = 120;
  private static final int MAX_MESSAGE = 32_000;

  private final DiscoveredPlugin plugin;
  private final String chat;
  private final ToolsetContext context;
  private final OpenConversations conversations;
  private final Predicate<String> isBusyTool;
  private final Deque<Instant> secretReads = new ArrayDeque<>();

  HostRequestHandler(
      DiscoveredPlugin plugin,
      String chat,
      ToolsetContext context,
      OpenConversations conversations,
      Predicate<String> isBusyTool) {
    this.plugin = plugin;
    this.chat = chat;
    this.context = context;
    this.conversations = conversations;
    this.isBusyTool = isBusyTool;
  }

  PluginConnection.Host on(PluginCallContext callContext) {
    return (written, params) -> {
      String method = ManifestNames.method(written);
      if (ManifestNames.GUARDED_METHODS.contains(method) && !isGranted(method)) {
        throw new PluginConnection.Refusal(
            NOT_GRANTED,
            method + " is not granted. Declare it under [capabilities] host in plugin.toml.");
      }
      try {
        return answer(method, params, callContext);
      } catch (ToolError e) {
        throw new PluginConnection.Refusal(
            method.startsWith("host:memory") && e.code() == ErrorCode.TOO_LARGE ? MEMORY : FAILURE,
            e.getMessage());
      }
    };
  }

  /** A script's get_env and emit_message are part of its language, and need no declaration. */
  private boolean isGranted(String method) {
    return plugin.declared().kind() == PluginKind.SCRIPT
        ? method.equals("host:secret_get") || method.equals("host:inject_message")
        : plugin.declared().wants().host().contains(method);
  }

  private JsonNode answer(String method, JsonNode params, PluginCallContext callContext) {
    return switch (method) {
      case "ping" -> Json.object();
      case "host:platform_info" -> platform(callContext);
      case "host:log" -> {
        LoggerFactory.getLogger(HostRequestHandler.class)
            .info(
                "{} [{}] {}",
                plugin.name(),
                ManifestReader.line(params.path("level")),
                Texts.shorten(
                    CredentialRedactor.redact(
                        ControlCodes.oneLine(
                            plugin.grant().mask(params.path("message").asString("")))),
                    2_000));
        yield ok();
      }
      case "host:memory_read" ->
          Json.object()
              .set(
                  "facts",
                  facts()
                      .read(
                          params.path("keys").valueStream().map(key -> key.asString("")).toList()));
      case "host:memory_write" -> {
        facts().write(text(params, "key"), text(params, "value"));
        yield ok();
      }
      case "host:session_search" ->
          requireNonNull(
              tools(callContext)
                  .call(
                      "session_search",
                      Json.object()
                          .put("query", text(params, "query"))
                          .put("limit", Math.clamp(params.path("limit").asInt(10), 1, 50)))
                  .json());
      case "host:secret_get" -> Json.object().put("value", secret(text(params, "name")));
      case "host:inject_message" -> inject(params, callContext);
      case "host:tool_call" -> callTool(text(params, "tool"), params.path("args"), callContext);
      case "host:read_line" -> readLine(params, callContext);
      default -> throw noMethod(method);
    };
  }

  private static PluginConnection.Refusal noMethod(String method) {
    return new PluginConnection.Refusal(
        NO_METHOD, "There is no method '" + Texts.shorten(method, 80) + "'.");
  }

  private PluginMemory facts() {
    return PluginMemory.of(context.database(), plugin.name(), chat);
  }

  private JsonNode platform(PluginCallContext callContext) {
    Scene scene =
        conversations
            .scene(callContext.session())
            .orElse(new Scene(callContext.session(), "", "cli"));
    return Json.object()
        .put("platform", scene.platform())
        .put("session_id", scene.sessionId())
        .put("model", scene.model())
        .put("timestamp_utc", context.clock().instant().toString());
  }

  private synchronized String secret(String name) {
    if (!plugin.declared().wants().secrets().contains(name)) {
      throw new PluginConnection.Refusal(
          SECRET, "That secret is not declared under [capabilities] secrets in plugin.toml.");
    }
    Instant now = context.clock().instant();
    secretReads.removeIf(read -> !Elapsed.isUnder(Duration.ofMinutes(1), read, now));
    if (secretReads.size() >= SECRET_READS_A_MINUTE) {
      throw new PluginConnection.Refusal(
          SECRET,
          "Secrets may be read " + SECRET_READS_A_MINUTE + " times a minute. Keep the value.");
    }
    secretReads.add(now);
    return plugin
        .grant()
        .find(name)
        .orElseThrow(
            () ->
                new PluginConnection.Refusal(
                    SECRET, name + " is not set. Set it with `selvedge secret set " + name + "`."));
  }

  private JsonNode inject(JsonNode params, PluginCallContext callContext) {
    String role = params.path("role").asString("user");
    String content = text(params, "content");
    if (!Set.of("user", "assistant").contains(role)
        || content.isBlank()
        || content.getBytes(UTF_8).length > MAX_MESSAGE) {
      throw new PluginConnection.Refusal(
          INJECTION,
          "A message is from user or assistant, and has 1 to "
              + Units.number(MAX_MESSAGE)
              + " bytes.");
    }
    if (!conversations.inject(
        callContext.session(),
        new Remark(
            role, CredentialRedactor.redact(ControlCodes.strip(plugin.grant().mask(content)))))) {
      throw new PluginConnection.Refusal(
          INJECTION, "There is no conversation to take the message, or too many wait in it.");
    }
    return ok().put("role", role);
  }

  private JsonNode callTool(String tool, JsonNode arguments, PluginCallContext callContext) {
    if (isBusyTool.test(tool)) {
      throw new PluginConnection.Refusal(
          REENTRY,
          "A plugin cannot call its own tools, nor those of a plugin that is waiting for it.");
    }
    return Json.object().put("result", tools(callContext).call(tool, arguments).text());
  }

  private static AgentHook.Tools tools(PluginCallContext callContext) {
    AgentHook.Tools tools = callContext.tools();
    if (tools == null) {
      throw new PluginConnection.Refusal(
          FAILURE,
          "Tools can be called only during a tool call or a command, where there is a caller to act"
              + " as.");
    }
    return tools;
  }

  /** Standard input for a Hermes command. Only the command line's person is ever asked for it. */
  private JsonNode readLine(JsonNode params, PluginCallContext callContext) {
    if (plugin.declared().kind() != PluginKind.HERMES
        || !callContext.session().equals(Caller.owner().connection())) {
      throw noMethod("host:read_line");
    }
    ObjectNode form = Json.object().put("type", "object");
    form.putObject("properties").putObject("line").put("type", "string");
    return callContext
        .person()
        .ask("line", plugin.grant().mask(params.path("shown").asString("")), form)
        .map(values -> values.put("was_shown", true))
        .orElseGet(Json::object);
  }

  private static ObjectNode ok() {
    return Json.object().put("ok", true);
  }

  private static String text(JsonNode params, String field) {
    if (!params.path(field).isString()) {
      throw new PluginConnection.Refusal(BAD_PARAMS, "'" + field + "' must be given, as a string.");
    }
    return params.path(field).asString();
  }
}
