package dev.selvedge.mcp.client;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import io.modelcontextprotocol.client.transport.McpHttpClientTransportAuthorizationException;
import io.modelcontextprotocol.modern.client.transport.McpHttpStatusException;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpTransportSessionNotFoundException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says in plain words what the SDK threw. */
final class SdkErrors {
  private static final Pattern STATUS = Pattern.compile("(?i)status(?: code)?:? ?(\\d{3})");

  private static final int UNSUPPORTED_VERSION = -32022;
  private static final String CHECK_URL =
      ". Check that its url is that of an MCP server, or try again later.";

  private SdkErrors() {}

  static ToolError explain(Throwable trouble) {
    Throwable last = trouble;
    for (Throwable cause = trouble; cause != null; cause = cause.getCause()) {
      Optional<ToolError> known = recognise(cause);
      if (known.isPresent()) {
        return known.get();
      }
      last = cause.getMessage() == null ? last : cause;
    }
    String said = String.valueOf(last.getMessage());
    Matcher status = STATUS.matcher(said);
    return new ToolError(
        ErrorCode.NETWORK,
        (status.find()
                ? "It answered with HTTP status " + status.group(1)
                : "The exchange failed (" + Texts.shorten(ControlCodes.oneLine(said), 300) + ")")
            + CHECK_URL);
  }

  /** Whether the server has forgotten the session, and so did nothing. */
  static boolean isLostSession(ToolError error) {
    return error.getCause() instanceof McpTransportSessionNotFoundException;
  }

  static boolean isAboutAccess(Throwable trouble) {
    ErrorCode code = explain(trouble).code();
    return code == ErrorCode.UNAUTHENTICATED || code == ErrorCode.FORBIDDEN;
  }

  static boolean isAboutVersions(Throwable trouble) {
    return trouble instanceof McpError refusal
        && refusal.getJsonRpcError().code() == UNSUPPORTED_VERSION;
  }

  private static ToolError ofStatus(int status) {
    return switch (status) {
      case 401 -> new ToolError(ErrorCode.UNAUTHENTICATED, "It does not let this client in.");
      case 403 ->
          ToolError.forbidden("It forbids that (403). Check the rights of the token or sign-in.");
      default ->
          new ToolError(ErrorCode.NETWORK, "It answered with HTTP status " + status + CHECK_URL);
    };
  }

  private static Optional<ToolError> recognise(Throwable cause) {
    return Optional.ofNullable(
        switch (cause) {
          case ToolError error -> error;
          case McpError refusal when isAboutVersions(refusal) ->
              ToolError.conflict(
                  "It speaks no version of MCP that this client does ("
                      + Texts.shorten(String.valueOf(refusal.getJsonRpcError().data()), 200)
                      + "). `selvedge update --check` looks for a newer client.");
          case McpError refusal ->
              ToolError.invalid(
                  "It refused the request: "
                      + Texts.shorten(String.valueOf(refusal.getMessage()), 2_000));
          case McpHttpClientTransportAuthorizationException refusal ->
              ofStatus(refusal.getResponseInfo().statusCode());
          case McpHttpStatusException refusal -> ofStatus(refusal.statusCode());
          case McpTransportSessionNotFoundException lost ->
              new ToolError(
                  ErrorCode.NETWORK, "It keeps forgetting the session. Try again later.", lost);
          case ConnectException _, HttpConnectTimeoutException _ ->
              new ToolError(
                  ErrorCode.NETWORK,
                  "It cannot be reached. Check its url, and that it is running.");
          default -> null;
        });
  }
}
