package dev.selvedge.workspace.web;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.net.URI;
import java.time.Duration;

/** Sends the web tools' requests, and explains their failures to a model. */
final class WebFetcher {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  private WebFetcher() {}

  static Response fetch(URI address, Http request, Progress progress) {
    progress.report("Waiting for " + address.getHost(), 0, 0);
    try {
      return request.timeout(TIMEOUT).cancelledBy(progress).send();
    } catch (HttpFailure e) {
      throw switch (e.kind()) {
        case TIMEOUT ->
            new ToolError(
                ErrorCode.TIMEOUT,
                address.getHost()
                    + " did not answer within "
                    + Units.duration(TIMEOUT)
                    + ". Try again later.");
        case TOO_LARGE ->
            ToolError.tooLarge("The answer is " + e.getMessage() + ". Ask for something smaller.");
        case UNKNOWN_HOST ->
            new ToolError(
                ErrorCode.NETWORK,
                "There is no host " + address.getHost() + ". Check the address and the network.");
        case INVALID, UNREACHABLE, UNTRUSTED, BROKEN ->
            new ToolError(
                ErrorCode.NETWORK,
                "Could not read from "
                    + address.getAuthority()
                    + " ("
                    + Texts.shorten(e.getMessage(), 200)
                    + "). Check the address, or try again later.",
                e);
      };
    }
  }
}
