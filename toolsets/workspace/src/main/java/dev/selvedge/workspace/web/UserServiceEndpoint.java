package dev.selvedge.workspace.web;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A service that the user chose, which may therefore lie on a private network.
 *
 * @param keyName the variable or secret that holds its key
 * @param key empty if it needs none
 */
record UserServiceEndpoint(ToolsetContext context, String base, String keyName, String key) {
  /** The usual key goes only to the usual address, and never to one that was put in its place. */
  static UserServiceEndpoint of(
      ToolsetContext context,
      Setting<String> url,
      Setting<String> keySetting,
      String usualUrl,
      String usualKey) {
    String base =
        context.setting(url).isBlank()
            ? usualUrl
            : context.setting(url).strip().replaceFirst("/+$", "");
    if (base.isEmpty()) {
      throw ToolError.invalid(
          "The service has no address. The user can give it with `selvedge config set "
              + url.key()
              + " URL`.");
    }
    String keyName =
        context.setting(keySetting).isBlank()
            ? (base.equals(usualUrl) ? usualKey : "")
            : context.setting(keySetting).strip();
    if (keyName.isEmpty()) {
      return new UserServiceEndpoint(context, base, keySetting.key(), "");
    }
    if (!Addresses.isConfidential(Addresses.parse(base))) {
      throw ToolError.forbidden(
          "The key would cross the network in the clear. The user can change "
              + url.key()
              + " to https.");
    }
    String key =
        context
            .variableOrSecret(keyName)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        keyName
                            + " is not set. The user can set that variable, or run `selvedge secret"
                            + " set "
                            + keyName
                            + "`."));
    return new UserServiceEndpoint(context, base, keyName, key.strip());
  }

  /** The body of a successful answer. The key goes in {@code header}. */
  byte[] ask(String path, String header, @Nullable JsonNode body, Progress progress) {
    URI address = Addresses.parse(base + path);
    Map<String, String> headers =
        key.isEmpty()
            ? Map.of()
            : Map.of(header, header.equals("Authorization") ? "Bearer " + key : key);
    Response reply =
        WebFetcher.fetch(
            address,
            Http.request(context.environment(), body == null ? "GET" : "POST", address.toString())
                .headers(headers)
                .json(body),
            progress);
    if (reply.status() == 200) {
      return reply.body();
    }
    String text = Texts.decode(reply.body());
    String said =
        address.getAuthority()
            + " answered "
            + reply.status()
            + " ("
            + Texts.shorten(
                ControlCodes.oneLine(
                    key.isEmpty() ? text : text.replace(key, CredentialRedactor.PLACEHOLDER)),
                300)
            + "). ";
    throw switch (reply.status()) {
      case 401, 403 ->
          new ToolError(
              ErrorCode.UNAUTHENTICATED,
              said + "The user can check " + keyName + ", and that the service allows this.");
      case 429 -> new ToolError(ErrorCode.RATE_LIMITED, said + "Try again later.");
      case 400, 422 -> ToolError.invalid(said + "Change the request.");
      default ->
          new ToolError(
              ErrorCode.NETWORK, said + "Try again later, or have the user check its address.");
    };
  }
}
