package dev.selvedge.server;

import dev.selvedge.api.Setting;
import dev.selvedge.formats.yaml.ListSetting;
import dev.selvedge.runtime.home.Settings;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The server's settings. Those under {@code limits} apply at once, and the rest at its next start.
 */
public final class ServerSettings {
  public static final Setting<String> TEAM_SERVER =
      text(
          "server",
          "",
          "The team server that commands and `selvedge mcp` use; `selvedge auth login` sets it");
  public static final Setting<Boolean> PLAIN_HTTP =
      new Setting<>(
          "server_over_plain_http",
          Boolean.class,
          false,
          "Allow a team server at an http:// address that is not on this machine");
  public static final Setting<String> HOST =
      text("serve.host", "127.0.0.1", "The address that the server listens on");
  public static final Setting<Integer> PORT =
      number("serve.port", 8737, "The port that the server listens on");
  public static final Setting<String> PUBLIC_URL =
      text(
          "serve.public_url",
          "",
          "The server's address as its users know it, such as https://selvedge.example.com");
  public static final Setting<Boolean> OPEN_CATALOG =
      new Setting<>(
          "serve.open_catalog",
          Boolean.class,
          false,
          "Let callers without a key search and load skills");
  public static final ListSetting ALLOWED_HOSTS =
      new ListSetting(
          "serve.allowed_hosts",
          "Host names that the server answers to, besides localhost and that of its public URL");
  public static final ListSetting ALLOWED_ORIGINS =
      new ListSetting("serve.allowed_origins", "Other sites whose scripts may call the server");
  public static final ListSetting ALLOWED_CLIENTS =
      new ListSetting(
          "serve.allowed_clients", "Addresses or CIDR ranges that may connect; empty allows all");
  public static final ListSetting TRUSTED_PROXIES =
      new ListSetting(
          "serve.trusted_proxies",
          "Addresses or CIDR ranges whose X-Forwarded-For and X-Forwarded-Proto are believed");
  public static final Setting<Integer> MAX_BODY =
      number("serve.max_body_bytes", 4 << 20, "The largest request body");
  public static final Setting<Integer> MAX_RUNNING =
      number("serve.max_running", 16, "Requests worked on at once");
  public static final Setting<Integer> MAX_WAITING =
      number(
          "serve.max_waiting",
          64,
          "Requests that may wait for their turn; further ones get 503 at once");
  public static final Setting<Boolean> AUDIT_ADDRESSES =
      new Setting<>(
          "serve.audit_addresses",
          Boolean.class,
          true,
          "Put the caller's network address on the audit trail");
  public static final Setting<String> OIDC_ISSUER =
      text("serve.oidc.issuer", "", "Also accept access tokens from this OpenID Connect provider");
  public static final Setting<String> OIDC_AUDIENCE =
      text(
          "serve.oidc.audience",
          "",
          "The audience that those tokens must name; by default the public URL with /mcp");
  public static final Setting<String> OIDC_CLIENT =
      text(
          "serve.oidc.client_id",
          "",
          "The client at that provider through which visitors sign in to applications");
  public static final Setting<String> OIDC_CLIENT_SECRET =
      text(
          "serve.oidc.client_secret",
          "",
          "The name of the secret that holds that client's secret, if it has one");
  public static final Setting<String> OIDC_CLAIM =
      text(
          "serve.oidc.groups_claim",
          "groups",
          "The claim that lists a user's groups; dots lead into nested claims");
  public static final ListSetting OIDC_SCOPES =
      new ListSetting(
          "serve.oidc.scopes",
          "The scopes that MCP hosts ask the provider for; by default openid, or for Entra ID the"
              + " MCP address with /.default");
  public static final ListSetting OIDC_READERS =
      new ListSetting(
          "serve.oidc.readers",
          "Groups whose members are readers; empty makes every user of the provider one");
  public static final ListSetting OIDC_OPERATORS =
      new ListSetting("serve.oidc.operators", "Groups whose members are operators");
  public static final ListSetting OIDC_ADMINS =
      new ListSetting("serve.oidc.admins", "Groups whose members are admins");
  public static final Setting<Integer> RATE =
      number(
          "limits.requests_per_minute",
          6_000,
          "Requests that one signed-in caller may make in a minute");
  public static final Setting<Integer> ANONYMOUS_RATE =
      number(
          "limits.anonymous_requests_per_minute",
          300,
          "Requests that one address may make in a minute without a key");
  public static final Setting<Integer> ANONYMOUS_POSTS =
      number(
          "limits.anonymous_posts_per_minute",
          30,
          "Reports and OAuth registrations that one address may send in a minute without a key");

  public static final List<Setting<?>> ALL =
      List.of(
          TEAM_SERVER,
          PLAIN_HTTP,
          HOST,
          PORT,
          PUBLIC_URL,
          OPEN_CATALOG,
          ALLOWED_HOSTS.setting(),
          ALLOWED_ORIGINS.setting(),
          ALLOWED_CLIENTS.setting(),
          TRUSTED_PROXIES.setting(),
          MAX_BODY,
          MAX_RUNNING,
          MAX_WAITING,
          AUDIT_ADDRESSES,
          OIDC_ISSUER,
          OIDC_AUDIENCE,
          OIDC_CLIENT,
          OIDC_CLIENT_SECRET,
          OIDC_CLAIM,
          OIDC_SCOPES.setting(),
          OIDC_READERS.setting(),
          OIDC_OPERATORS.setting(),
          OIDC_ADMINS.setting(),
          RATE,
          ANONYMOUS_RATE,
          ANONYMOUS_POSTS);

  private static final Pattern SEPARATOR = Pattern.compile("[;\"\\n]");

  private ServerSettings() {}

  /** Reads settings, for the server or for a toolset. */
  public interface Values {
    <T> T get(Setting<T> setting);
  }

  public static List<String> items(Settings settings, ListSetting list) {
    return items(settings::get, list);
  }

  /** No host, address or group holds a semicolon, a quote or a line end, so those separate too. */
  public static List<String> items(Values settings, ListSetting list) {
    return list.items(settings.get(list.setting())).stream()
        .flatMap(SEPARATOR::splitAsStream)
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private static Setting<String> text(String key, String fallback, String description) {
    return new Setting<>(key, String.class, fallback, description);
  }

  private static Setting<Integer> number(String key, int fallback, String description) {
    return new Setting<>(key, Integer.class, fallback, description);
  }
}
