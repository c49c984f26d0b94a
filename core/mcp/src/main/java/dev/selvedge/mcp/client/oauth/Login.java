package dev.selvedge.mcp.client.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Unguessable;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Addresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One visit to a sign-in page: the code flow with PKCE, returning to a port on loopback. */
public final class Login implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final SignIn signIn;
  private final Authority authority;
  private final HttpServer listener;
  private final String redirect;
  private final SignIn.Client client;
  private final String state = Unguessable.token();
  private final String verifier = Unguessable.token();
  private final CompletableFuture<Map<String, String>> returned = new CompletableFuture<>();

  private Login(SignIn signIn, Authority authority, HttpServer listener, String redirect) {
    this.signIn = signIn;
    this.authority = authority;
    this.listener = listener;
    this.redirect = redirect;
    this.client =
        signIn.settings().clientId() == null
            ? register(signIn, authority, redirect)
            : signIn.configuredClient(authority);
  }

  static Login begin(SignIn signIn, Authority authority) {
    if (authority.authorizationUrl().isEmpty()) {
      throw ToolError.invalid(
          signIn.name() + " has no sign-in page. Give it oauth.authorization_url.");
    }
    signIn.exchanges().checked(authority.authorizationUrl());
    URI wanted =
        Addresses.parse(
            requireNonNullElse(signIn.settings().redirectUrl(), "http://127.0.0.1/callback"));
    if (!Addresses.isLoopback(wanted) || !wanted.getScheme().equals("http")) {
      throw ToolError.invalid(
          "oauth.redirect_url must be on this machine, such as http://127.0.0.1:8976/callback.");
    }
    HttpServer listener;
    try {
      listener =
          HttpServer.create(
              new InetSocketAddress(
                  InetAddress.getByName(wanted.getHost()), Math.max(0, wanted.getPort())),
              0);
    } catch (IOException e) {
      throw ToolError.io("listen at " + wanted, e);
    }
    listener.setExecutor(
        Thread::startVirtualThread); // Else one stalled request blocks the browser's.
    listener.start();
    try {
      Login login =
          new Login(
              signIn,
              authority,
              listener,
              "http://"
                  + wanted.getHost()
                  + ":"
                  + listener.getAddress().getPort()
                  + wanted.getRawPath());
      listener.createContext("/", login::welcome);
      return login;
    } catch (RuntimeException e) {
      listener.stop(0);
      throw e;
    }
  }

  public String page() {
    Map<String, String> query = new LinkedHashMap<>(signIn.settings().authorizationParams());
    query.put("response_type", "code");
    query.put("client_id", client.id());
    query.put("redirect_uri", redirect);
    query.put("state", state);
    query.put("code_challenge", urlSafe(Sha256.digest().digest(verifier.getBytes(UTF_8))));
    query.put("code_challenge_method", "S256");
    query.put("resource", authority.resource());
    query.put("scope", authority.scope());
    query.put("audience", requireNonNullElse(signIn.settings().audience(), ""));
    return authority.authorizationUrl()
        + (authority.authorizationUrl().contains("?") ? "&" : "?")
        + Exchanges.encode(query);
  }

  /** Waits for the browser, unless the address that it ended at is given, and stores the tokens. */
  public void finish(@Nullable String redirected, Progress progress) {
    if (redirected != null && !accept(redirected.strip().replaceFirst("^[^?]*\\?", ""))) {
      throw ToolError.invalid(
          "That address is not from this sign-in. Begin again, and paste all of the address that"
              + " the browser ends at.");
    }
    for (long start = System.nanoTime();
        !returned.isDone();
        progress.pause("Waiting for the browser", Duration.ofMillis(50))) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new ToolError(
            ErrorCode.TIMEOUT,
            "Nobody signed in within " + Units.duration(PATIENCE) + ". Begin again.");
      }
    }
    Map<String, String> answer = returned.join();
    boolean fromAnother =
        answer.containsKey("iss")
            ? (!authority.issuer().isEmpty() && !authority.issuer().equals(answer.get("iss")))
            : authority.namesItself();
    if (fromAnother) {
      throw ToolError.forbidden(
          "The answer did not come from "
              + authority.issuer()
              + ", so it was not used. Check the server's url.");
    }
    String code = answer.get("code");
    if (code == null) {
      throw ToolError.forbidden(
          "The sign-in was refused ("
              + Texts.shorten(
                  answer.getOrDefault("error_description", answer.getOrDefault("error", "no code")),
                  300)
              + "). Begin again.");
    }
    signIn.obtain(
        client,
        new TreeMap<>(
            Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "code_verifier",
                verifier,
                "redirect_uri",
                redirect)));
  }

  @Override
  public void close() {
    listener.stop(1);
  }

  /** Any page can send a browser here, so one with the wrong state changes nothing. */
  private void welcome(HttpExchange exchange) throws IOException {
    try (exchange) {
      boolean ours = accept(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
      byte[] text =
          (ours
                  ? "You can close this page, and return to Selvedge."
                  : "This is not the sign-in that Selvedge waits for.")
              .getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(ours ? 200 : 400, text.length);
      exchange.getResponseBody().write(text);
    }
  }

  private boolean accept(String query) {
    Map<String, String> fields = new HashMap<>();
    try {
      for (String pair : query.split("[&#]", -1)) {
        String[] parts = pair.split("=", 2);
        fields.putIfAbsent(parts[0], URLDecoder.decode(parts[parts.length - 1], UTF_8));
      }
    } catch (IllegalArgumentException _) {
      return false;
    }
    boolean ours =
        MessageDigest.isEqual(
            state.getBytes(UTF_8), fields.getOrDefault("state", "").getBytes(UTF_8));
    if (ours) {
      returned.complete(fields);
    }
    return ours;
  }

  /** RFC 7591. */
  private static SignIn.Client register(SignIn signIn, Authority authority, String redirect) {
    String remedy =
        " Register one there, and give the server oauth.client_id and oauth.redirect_url.";
    if (authority.registrationUrl().isEmpty()) {
      throw ToolError.invalid(signIn.name() + " lets only known clients sign in." + remedy);
    }
    ObjectNode wanted =
        Json.object()
            .put("client_name", "Selvedge")
            .put("application_type", "native")
            .put("token_endpoint_auth_method", "none");
    wanted.putArray("redirect_uris").add(redirect);
    wanted.putArray("grant_types").add("authorization_code").add("refresh_token");
    wanted.putArray("response_types").add("code");
    Exchanges.Answer answer = signIn.exchanges().post(authority.registrationUrl(), wanted);
    String id = answer.json().path("client_id").asString("");
    if (!answer.isOk() || id.isEmpty()) {
      throw ToolError.forbidden(
          signIn.name() + " did not register this client (" + answer.complaint() + ")." + remedy);
    }
    String method = answer.json().path("token_endpoint_auth_method").asString("");
    return new SignIn.Client(
        authority.tokenUrl(),
        id,
        answer.json().path("client_secret").stringValue(""),
        method.isEmpty() ? authority.takesSecretInForm() : !method.contains("basic"),
        authority.resource());
  }

  private static String urlSafe(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
