package dev.selvedge.cli.team;

import dev.selvedge.api.Caller;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.ServerSettings;
import dev.selvedge.server.access.CallerTools;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows which team server this home talks to, if any, and with which key. */
public record TeamServerConfig(Core core) {
  /** As a server's address, this means none: the home does its own work. */
  public static final String LOCAL = "local";

  static final String KEY_VARIABLE = "SELVEDGE_KEY";
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "[::1]");

  public Optional<TeamServer> server() {
    return address()
        .map(
            address ->
                client(address, givenKey().or(() -> core.secrets().find(secretFor(address)))));
  }

  /**
   * The toolsets that are set up here or on the server. One that is down adds none, and says so at
   * each call.
   */
  public List<String> usualToolsets() {
    List<String> own = core.dispatcher().registry().chooseToolsets(List.of());
    if (address().isPresent()
        && core.dispatcher().call(Caller.owner(), CallerTools.WHOAMI, Json.tree(new Tool.NoInput()))
            instanceof Result.Success found) {
      return Stream.concat(own.stream(), ((CallerTools.Self) found.output()).available().stream())
          .distinct()
          .toList();
    }
    return own;
  }

  Optional<String> address() {
    return Optional.of(core.settings().get(ServerSettings.TEAM_SERVER).strip())
        .filter(typed -> !typed.isEmpty() && !typed.equals(LOCAL))
        .map(this::addressIn);
  }

  Optional<String> givenKey() {
    return core.environment()
        .variable(KEY_VARIABLE)
        .or(() -> core.environment().variable("SELVEDGE_API_KEY"));
  }

  RestClient client(String address, Optional<String> key) {
    return new RestClient(address, key, core.dispatcher().registry(), core.environment());
  }

  /** A saved key is tied to its server, so that naming another never sends it there. */
  static String secretFor(String address) {
    return "server_" + Sha256.of(address).substring(0, 16);
  }

  /** Takes a bare host name, or the MCP address that people are usually given. */
  String addressIn(String typed) {
    String bare = typed.strip().replaceFirst("(/api/mcp|/mcp/pro|/mcp)?/*$", "");
    boolean onThisMachine =
        LOOPBACK.stream().anyMatch(host -> bare.equals(host) || bare.startsWith(host + ":"));
    URI uri;
    try {
      uri = new URI(bare.contains("://") ? bare : (onThisMachine ? "http://" : "https://") + bare);
    } catch (URISyntaxException _) {
      throw unreadable();
    }
    String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
    if (!scheme.matches("https?")
        || uri.getHost() == null
        || uri.getPort() > 65_535
        || uri.getUserInfo() != null
        || uri.getQuery() != null
        || uri.getFragment() != null) {
      throw unreadable();
    }
    String host = uri.getHost().toLowerCase(Locale.ROOT);
    if (scheme.equals("http")
        && !LOOPBACK.contains(host)
        && !core.settings().get(ServerSettings.PLAIN_HTTP)) {
      throw ToolError.invalid(
          "Your key would cross the network unencrypted. Use https://, or on a network that you"
              + " trust set "
              + ServerSettings.PLAIN_HTTP.key()
              + " to true.");
    }
    return scheme
        + "://"
        + host
        + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
        + uri.getRawPath();
  }

  private static ToolError unreadable() {
    return ToolError.invalid(
        "A server's address looks like https://selvedge.example.com, with no key or query in it.");
  }
}
