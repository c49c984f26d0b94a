package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.mcp.client.oauth.OAuthSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One server as the settings describe it, with its references not yet filled in. */
record ServerEntry(
    @Nullable String command,
    List<String> args,
    @Alias("environment") Map<String, String> env,
    @Nullable String cwd,
    @Alias({"serverUrl", "httpUrl"}) @Nullable String url,
    @Alias("transport") @Nullable String type,
    @Alias("http_headers") Map<String, String> headers,
    @Nullable String bearerToken,
    @Alias("bearer_token_env_var") @Nullable String bearerTokenEnv,
    @Nullable OAuthSettings oauth,
    boolean allowPlainHttp,
    @Nullable String description,
    @Nullable Boolean enabled,
    boolean disabled,
    @Alias("tool_timeout_sec") @Range(min = 1) @Nullable Integer timeout,
    @Alias("startup_timeout_sec") @Range(min = 1) @Nullable Integer connectTimeout,
    @Nullable Filter tools,
    @Nullable Approval approval) {
  private static final Pattern NAME = Pattern.compile("[\\w-][\\w.-]{0,63}");

  /** Which calls the person is asked about. */
  enum Approval {
    /** Those of tools that call themselves neither read-only nor harmless. */
    DESTRUCTIVE,
    /** Those of tools that do not call themselves read-only. */
    WRITES,
    ALWAYS,
    NEVER
  }

  /** Tool names, in which {@code *} stands for any text. */
  record Filter(List<String> include, List<String> exclude) {}

  static ServerEntry read(String name, JsonNode written) {
    String path = RemoteServers.SETTING.key() + "." + Texts.shorten(name, 80);
    if (!NAME.matcher(name).matches()) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(name, 80)
              + "' cannot name an MCP server. Use up to 64 letters, digits, '.', '_' and '-'.");
    }
    ServerEntry entry = Binder.STRICT.bind(usualSpelling(written), ServerEntry.class, path);
    if ((entry.command == null) == (entry.url == null)) {
      throw ToolError.invalid("'" + path + "' needs either a command or a url.");
    }
    return entry;
  }

  /** Takes an entry as other hosts write it, less the fields that mean nothing here. */
  private static JsonNode usualSpelling(JsonNode written) {
    if (!(written.deepCopy() instanceof ObjectNode entry)) {
      return written;
    }
    entry.remove(List.of("autoApprove", "alwaysAllow", "source"));
    if (entry.path("tools") instanceof ObjectNode filter) {
      filter.remove(List.of("resources", "prompts"));
    }
    if (entry.path("oauth").isBoolean()) {
      entry.remove("oauth");
    }
    if (entry.path("command") instanceof ArrayNode words && !words.isEmpty()) {
      entry.set("command", words.remove(0));
      entry.path("args").forEach(words::add);
      entry.set("args", words);
    }
    for (String field : List.of("command", "url")) {
      if (entry.path(field).isString() && entry.path(field).asString().isBlank()) {
        entry.remove(field);
      }
    }
    return entry;
  }

  boolean isEnabled() {
    return !disabled && requireNonNullElse(enabled, true);
  }

  boolean usesEventStream() {
    return "sse".equalsIgnoreCase(type) || (type == null && url != null && url.endsWith("/sse"));
  }

  Duration toAnswer() {
    return Duration.ofSeconds(requireNonNullElse(timeout, 120));
  }

  Duration toConnect() {
    return Duration.ofSeconds(requireNonNullElse(connectTimeout, 30));
  }

  boolean offers(String tool) {
    return tools == null
        || ((tools.include.isEmpty() || matches(tools.include, tool))
            && !matches(tools.exclude, tool));
  }

  /** The command or the address, for a person. */
  String target() {
    if (command == null) {
      return String.valueOf(url);
    }
    return Stream.concat(Stream.of(command), args.stream())
        .map(ShellQuoting::quote)
        .collect(joining(" "));
  }

  private static boolean matches(List<String> patterns, String tool) {
    return patterns.stream()
        .anyMatch(pattern -> tool.matches(Pattern.quote(pattern).replace("*", "\\E.*\\Q")));
  }
}
