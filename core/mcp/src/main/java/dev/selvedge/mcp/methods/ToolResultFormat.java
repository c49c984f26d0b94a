package dev.selvedge.mcp.methods;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * What a client is sent of a tool's result. Given {@code structuredContent}, several hosts show
 * their model that in place of the text, or both, and the protocol has no capability that says so.
 * Hosts are therefore known by name.
 */
public enum ToolResultFormat {
  /** For a host: the text alone, and so no output schemas either. */
  TEXT,
  /** For a program: the text, and the output record as {@code structuredContent}. */
  STRUCTURED;

  /** How hosts' client names and user agents begin, with dashes for spaces and underscores. */
  private static final List<String> HOSTS =
      List.of(
          "claude-code",
          "claude-ai",
          "codex-mcp-client",
          "gemini-cli",
          "opencode",
          "cursor-vscode",
          "github-copilot",
          "qwen-cli",
          "visual-studio-code");

  public static ToolResultFormat forClient(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace('_', '-').replace(' ', '-');
    for (String host : HOSTS) {
      if (plain.startsWith(host)) {
        return TEXT;
      }
    }
    return STRUCTURED;
  }

  /** The form for the client that a request names, in either era, if it names one. */
  public static Optional<ToolResultFormat> forSenderOf(JsonNode request) {
    JsonNode params = request.path("params");
    return params
        .at("/_meta/io.modelcontextprotocol~1clientInfo/name")
        .stringValueOpt()
        .or(() -> params.at("/clientInfo/name").stringValueOpt())
        .map(ToolResultFormat::forClient);
  }
}
