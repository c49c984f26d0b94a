package dev.selvedge.server.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.SignInGate;
import dev.selvedge.api.web.SignInGate.Rule;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.server.ServerSettings;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.ApiKeyStore;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.OidcVerifier;
import dev.selvedge.server.gate.GateSessions.Session;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.JettyListener;
import dev.selvedge.server.http.RequestBodies;
import dev.selvedge.server.pages.SignIn;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Tells a reverse proxy whether a request may pass, and signs visitors in by key, provider or
 * password.
 */
public final class Gate implements SignInGate.Running {
  private static final Duration SESSION = Duration.ofDays(7);

  /** We never hear that a provider has closed an account. */
  private static final Duration PROVIDER_SESSION = Duration.ofHours(12);

  private static final int WRONG_PER_MINUTE = 10;
  private static final int MAX_FORM = 16 << 10;

  private final ToolsetContext context;
  private final Function<String, Optional<Rule>> rules;
  private final ApiKeyStore keys;
  private final RequestBodies bodies = new RequestBodies(MAX_FORM);
  private final Map<List<String>, Optional<OidcVerifier>> verifiers = new ConcurrentHashMap<>();
  private final Map<String, Integer> wrong = new HashMap<>();
  private final JettyListener listener;
  private long minute;

  public Gate(ToolsetContext context, int port, Function<String, Optional<Rule>> rules) {
    this.context = context;
    this.rules = rules;
    this.keys = new ApiKeyStore(context.database(), context.clock());
    this.listener = new JettyListener("127.0.0.1", port);
    listener.start(this::serve);
  }

  private void serve(Exchange exchange) {
    exchange.with("Cache-Control", "no-store").with("X-Content-Type-Options", "nosniff");
    String id = exchange.header(SignInGate.APPLICATION).orElse("");
    Optional<Rule> found = rules.apply(id);
    if (found.isEmpty()) {
      exchange.send(403);
      return;
    }
    Rule rule = found.get();
    GateSessions cookies = new GateSessions(context, exchange, id);
    String next = "/";
    try (RequestBodies.Share share = bodies.share()) {
      String path = exchange.request().getRequestURI();
      if (path.equals(SignInGate.CHECK)) {
        next = within(exchange.header("X-Forwarded-Uri").orElse("/"));
        check(cookies, rule);
        return;
      }
      exchange.readBody(share);
      next = within(exchange.parameter("next"));
      answer(path, cookies, rule, next);
    } catch (ToolError e) {
      int status = e.code().httpStatus();
      GatePage.send(
          exchange,
          status,
          rule,
          !context.setting(ServerSettings.OIDC_CLIENT).isBlank(),
          next,
          status < 500
              ? e.getMessage()
              : "Signing in is not possible just now. Try again shortly.");
    }
  }

  private void answer(String path, GateSessions cookies, Rule rule, String next) {
    Exchange exchange = cookies.exchange();
    Optional<ProviderSignIn> provider =
        verifier("client", () -> OidcVerifier.forClient(context::setting))
            .filter(_ -> rule.team() != null)
            .map(verifier -> new ProviderSignIn(context, verifier));
    if (path.equals(GatePage.SIGN_IN)
        && exchange.method().equals("POST")
        && !exchange.header("Sec-Fetch-Site").orElse("").equals("cross-site")) {
      Session session =
          guess(exchange, () -> recognise(exchange.parameter(GatePage.FIELD).strip(), rule));
      cookies.set(GateSessions.SESSION, admitted(session, rule), SESSION);
      exchange.redirect(next);
    } else if (path.equals(ProviderSignIn.START) && provider.isPresent()) {
      provider.get().start(cookies, next);
    } else if (path.equals(ProviderSignIn.CALLBACK) && provider.isPresent()) {
      ProviderSignIn.Outcome outcome = provider.get().finish(cookies);
      cookies.set(
          GateSessions.SESSION,
          admitted(new Session(outcome.identity(), null), rule),
          PROVIDER_SESSION);
      exchange.redirect(outcome.next());
    } else {
      if (path.equals(SignInGate.PREFIX + "sign-out")) {
        cookies.clear(GateSessions.SESSION);
      }
      throw new ToolError(ErrorCode.UNAUTHENTICATED, "");
    }
  }

  private void check(GateSessions cookies, Rule rule) {
    Exchange exchange = cookies.exchange();
    Optional<Session> signedIn =
        cookies.get(GateSessions.SESSION, Session.class).flatMap(session -> renewed(session, rule));
    Optional<String> authorization = exchange.header("Authorization");
    Session session =
        admitted(
            signedIn.orElseGet(
                () ->
                    guess(
                        exchange,
                        () ->
                            recognise(
                                secretIn(
                                    authorization.orElseThrow(
                                        () -> new ToolError(ErrorCode.UNAUTHENTICATED, ""))),
                                rule))),
            rule);
    Identity identity = session.identity();
    // The application's own tokens pass. What opened the gate, or would, does not.
    boolean isOurs =
        signedIn.isEmpty()
            || authorization.filter(given -> keys.present(secretIn(given)).isPresent()).isPresent();
    exchange
        .with(
            SignInGate.USER,
            identity == null
                ? SignInGate.NONE
                : URLEncoder.encode(identity.name(), UTF_8).replace("+", "%20").replace("%40", "@"))
        .with(
            SignInGate.ROLE, identity == null ? SignInGate.NONE : JsonShape.nameOf(identity.role()))
        .with(
            SignInGate.COOKIE,
            cookies.otherCookies().isEmpty() ? SignInGate.NONE : cookies.otherCookies())
        .with(
            SignInGate.AUTHORIZATION,
            isOurs ? SignInGate.NONE : authorization.orElse(SignInGate.NONE))
        .send(204);
  }

  /** A bearer token, or the password of Basic authentication. */
  private static String secretIn(String authorization) {
    String value = authorization.substring(authorization.indexOf(' ') + 1).strip();
    if (!authorization.matches("(?i)basic +([a-z0-9+/]{4})*+([a-z0-9+/]{2}==|[a-z0-9+/]{3}=)?")) {
      return value;
    }
    String pair = new String(Base64.getDecoder().decode(value), UTF_8);
    return pair.substring(pair.indexOf(':') + 1);
  }

  private Optional<Session> recognise(String secret, Rule rule) {
    if (rule.password() != null && fingerprint(secret).equals(fingerprint(rule.password()))) {
      return Optional.of(new Session(null, fingerprint(secret)));
    }
    if (rule.team() == null) {
      return Optional.empty();
    }
    String url = context.setting(ServerSettings.PUBLIC_URL).replaceFirst("/+$", "");
    boolean hasAudience =
        !url.isBlank() || !context.setting(ServerSettings.OIDC_AUDIENCE).isBlank();
    Optional<Identity> identity =
        secret.startsWith("eyJ") && hasAudience
            ? verifier("bearer", () -> OidcVerifier.from(context::setting, Optional.of(url)))
                .flatMap(verifier -> verifier.verify(secret))
            : keys.present(secret).filter(ApiKey::works).map(ApiKey::identity);
    return identity.map(known -> new Session(known, null));
  }

  /** Empty once its key no longer works, or its password has changed. */
  private Optional<Session> renewed(Session session, Rule rule) {
    Identity identity = session.identity();
    if (identity == null) {
      return Optional.of(session)
          .filter(
              _ ->
                  rule.password() != null
                      && fingerprint(rule.password()).equals(session.password()));
    }
    return rule.team() == null
        ? Optional.empty()
        : identity.caller().startsWith(OidcVerifier.CALLER)
            ? Optional.of(session)
            : keys.of(identity.caller())
                .filter(ApiKey::works)
                .map(key -> new Session(key.identity(), null));
  }

  private static Session admitted(Session session, Rule rule) {
    Identity identity = session.identity();
    if (identity != null
        && (rule.team() == null
            || !identity.role().includes(rule.team())
            || !(identity.toolsets().isEmpty() || identity.toolsets().contains("apps")))) {
      throw ToolError.forbidden("Your account may not use this application. Ask its operator.");
    }
    return session;
  }

  /** The proxy adds the address that it saw to the end of X-Forwarded-For. */
  private Session guess(Exchange exchange, Supplier<Optional<Session>> attempt) {
    String visitor = exchange.header("X-Forwarded-For").orElse("").replaceFirst(".*,", "").strip();
    synchronized (wrong) {
      long now = context.clock().millis() / 60_000;
      if (now != minute) {
        wrong.clear();
        minute = now;
      }
      if (wrong.getOrDefault(visitor, 0) >= WRONG_PER_MINUTE) {
        throw new ToolError(
            ErrorCode.RATE_LIMITED,
            "There have been too many wrong tries from your address. Wait a minute.");
      }
    }
    return attempt
        .get()
        .orElseThrow(
            () -> {
              synchronized (wrong) {
                wrong.merge(visitor, 1, Integer::sum);
              }
              return new ToolError(
                  ErrorCode.UNAUTHENTICATED, "That is not right, or no longer works.");
            });
  }

  /** Kept for as long as the settings are the same, since each holds the provider's keys. */
  private Optional<OidcVerifier> verifier(String kind, Supplier<Optional<OidcVerifier>> make) {
    List<String> key =
        Stream.concat(
                Stream.of(kind),
                ServerSettings.ALL.stream()
                    .map(setting -> String.valueOf(context.setting(setting))))
            .toList();
    return verifiers.computeIfAbsent(key, _ -> make.get());
  }

  private String fingerprint(String password) {
    return context.secrets().fingerprint("application password", password);
  }

  private static String within(String path) {
    return path.length() < 2_000 && !path.startsWith(SignInGate.PREFIX) ? SignIn.within(path) : "/";
  }

  @Override
  public int port() {
    return URI.create(listener.address()).getPort();
  }

  @Override
  public void close() {
    listener.close();
  }
}
