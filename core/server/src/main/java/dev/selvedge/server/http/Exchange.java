package dev.selvedge.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.TemporaryTokens;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One request and its response. The request pipeline fills it in as the request passes each guard.
 */
public final class Exchange {

  public static final String PROOF_FIELD = PageRequest.FORM_TOKEN;
  private static final int MAX_FIELDS = 200;

  private final HttpServletRequest request;
  private final HttpServletResponse response;
  String origin = "";
  @Nullable InetAddress client;
  Map<String, String> variables = Map.of();
  byte[] body = new byte[0];
  @Nullable Identity identity;
  TemporaryTokens.@Nullable Grant session;
  Runnable endTurn = () -> {};
  private @Nullable Map<String, List<String>> fields;

  Exchange(HttpServletRequest request, HttpServletResponse response) {
    this.request = request;
    this.response = response;
  }

  public HttpServletRequest request() {
    return request;
  }

  public HttpServletResponse response() {
    return response;
  }

  /** The server's address as this client should know it. */
  public String origin() {
    return origin;
  }

  /** Empty until the request has been identified, and for what is free to all. */
  public Optional<Identity> identity() {
    return Optional.ofNullable(identity);
  }

  public Optional<TemporaryTokens.Grant> session() {
    return Optional.ofNullable(session);
  }

  /** Lets another request run, because this one now only waits for a person. */
  public void endTurn() {
    endTurn.run();
  }

  public Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeader(name)).filter(value -> !value.isBlank());
  }

  /** The token in the Authorization header, with or without the word Bearer. */
  public Optional<String> bearerToken() {
    return header("Authorization").map(sent -> sent.replaceFirst("(?i)^bearer\\s+", "").strip());
  }

  public String method() {
    return request.getMethod();
  }

  public String path() {
    return request.getRequestURI();
  }

  /** Browsers share cookies between the ports of a host, so the name tells its servers apart. */
  public String cookieName() {
    return "selvedge_session"
        + (origin.matches(".*:\\d+") ? "_" + origin.substring(origin.lastIndexOf(':') + 1) : "");
  }

  public Optional<String> cookie() {
    return Stream.ofNullable(request.getCookies())
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals(cookieName()))
        .map(Cookie::getValue)
        .findFirst();
  }

  /** What a form must send back. Another site cannot read the cookie, and so cannot make it. */
  public String proof() {
    return cookie().map(secret -> Sha256.of("proof " + secret)).orElse("");
  }

  /** A variable of the path, else a field of the form or the query; empty when it is absent. */
  public String parameter(String name) {
    return variables.getOrDefault(name, fields().getOrDefault(name, List.of("")).getFirst());
  }

  public Map<String, List<String>> fields() {
    if (fields == null) {
      boolean form =
          header("Content-Type")
              .orElse("")
              .toLowerCase(Locale.ROOT)
              .startsWith("application/x-www-form-urlencoded");
      String[] pairs =
          ((form ? new String(body, UTF_8) : "")
                  + "&"
                  + Optional.ofNullable(request.getQueryString()).orElse(""))
              .split("&", MAX_FIELDS + 2);
      if (pairs.length > MAX_FIELDS + 1) {
        throw ToolError.tooLarge("A form or query may have " + MAX_FIELDS + " fields at most.");
      }
      Map<String, List<String>> found = new LinkedHashMap<>();
      Stream.of(pairs)
          .filter(pair -> !pair.isEmpty())
          .map(pair -> pair.split("=", 2))
          .forEach(
              pair ->
                  found
                      .computeIfAbsent(decode(pair[0]), _ -> new ArrayList<>())
                      .add(pair.length == 1 ? "" : decode(pair[1])));
      fields = found;
    }
    return fields;
  }

  static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException _) {
      throw ToolError.invalid(
          "The address or form holds a '%' that starts no escape. Write it as %25.");
    }
  }

  /** Reads the body into the room that {@code share} holds. */
  public void readBody(RequestBodies.Share share) {
    try {
      body = share.read(request.getInputStream(), request.getContentLengthLong());
    } catch (IOException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "The request's body ended early, or took over a minute. Send it again.",
          e);
    }
  }

  public byte[] body() {
    return body;
  }

  /** The body as JSON, whatever type it claims; none at all is an empty object. */
  public JsonNode json() {
    String text = new String(body, UTF_8);
    JsonNode tree = text.isBlank() ? Json.object() : Json.parse(text, "The body");
    if (depthOf(tree) > JsonRpcMessages.MAX_DEPTH) {
      throw ToolError.tooLarge(
          "The body may be nested " + JsonRpcMessages.MAX_DEPTH + " levels deep at most.");
    }
    return tree;
  }

  private static int depthOf(JsonNode tree) {
    return tree.isContainer()
        ? 1 + tree.valueStream().mapToInt(Exchange::depthOf).max().orElse(0)
        : 0;
  }

  public Exchange with(String header, String value) {
    response.setHeader(header, value);
    return this;
  }

  public void send(int status) {
    response.setStatus(status);
  }

  public void send(int status, String type, byte[] bytes) {
    endTurn(); // The client may be slow to read.
    response.setStatus(status);
    response.setContentType(type);
    response.setContentLength(bytes.length);
    try {
      response.getOutputStream().write(bytes);
    } catch (IOException _) {
      // The client has gone, and there is nobody to tell.
    }
  }

  public void sendJson(int status, Object value) {
    send(status, "application/json", Json.compact(value).getBytes(UTF_8));
  }

  public void sendPage(int status, byte[] page) {
    with("Content-Security-Policy", PageShell.POLICY).send(status, PageShell.TYPE, page);
  }

  /** A page for a browser, and the document for a program. */
  public void sendFailure(int status, ErrorDocument failure) {
    if (PageShell.isForBrowser(request::getHeader)) {
      sendPage(status, PageShell.failure(failure));
    } else {
      sendJson(status, failure);
    }
  }

  /** Sends nothing but 304 to a client that already holds what this tag stands for. */
  public void sendUnlessHeld(String tag, String type, byte[] bytes) {
    with("ETag", tag).with("Cache-Control", "private, no-cache");
    if (header("If-None-Match")
        .filter(held -> held.contains(tag.replaceFirst("^W/", "")))
        .isPresent()) {
      send(304);
    } else {
      send(200, type, bytes);
    }
  }

  public static String tagOf(byte[] bytes) {
    return '"' + Sha256.of(bytes).substring(0, 32) + '"';
  }

  /** Sets the headers that go with a failure, and returns its status. */
  public int prepareFailure(ErrorDocument failure) {
    int status = failure.code().httpStatus();
    JsonNode details = failure.error().details();
    if (status == 429 || status == 503) {
      with(
          "Retry-After", details == null ? "1" : details.path("retry_after_seconds").asString("1"));
    }
    if (status == 401 && !response.containsHeader("WWW-Authenticate")) {
      with("WWW-Authenticate", "Bearer realm=\"selvedge\"");
    }
    return status;
  }

  public void redirect(String location) {
    with("Location", location).send(303);
  }

  /**
   * Redirects at once, while the work goes on. The connection stays busy, so it is not used again.
   */
  public void redirectEarly(String location) {
    with("Connection", "close").redirect(location);
    response.setContentLength(0);
    try {
      response.getOutputStream().close();
    } catch (IOException _) {
      // The client has gone, and there is nobody to tell.
    }
  }
}
