package dev.selvedge.server.http;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.access.SignInLinkIssuer;
import dev.selvedge.server.http.Endpoint.Style;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.slf4j.LoggerFactory;

/**
 * Takes every request the same way: perimeter, route, body, turn, guard, handler. Cheap refusals
 * come first, and the body is read before the turn is taken, so that a slow client holds none.
 */
public final class RequestPipeline {
  public static final String HEALTH = "/health";

  private static final String NO_ROUTE = "(none)";

  /** The checks, one for each step. */
  public record Guards(
      OriginCheck originCheck,
      RequestBodies bodies,
      ConcurrencyLimiter admission,
      AccessGuard guard,
      RefusalLog refusals,
      Metrics metrics) {}

  private final Executor workers =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("http-work-", 1).factory());
  private final Router router;
  private final Guards guards;
  private final BiConsumer<Exchange, ErrorDocument> failurePage;
  private final BiFunction<Exchange, String, String> mcpChallenge;

  public RequestPipeline(
      List<Endpoint> endpoints,
      Guards guards,
      BiConsumer<Exchange, ErrorDocument> failurePage,
      BiFunction<Exchange, String, String> mcpChallenge) {
    this.mcpChallenge = mcpChallenge;
    this.router = new Router(endpoints);
    this.guards = guards;
    this.failurePage = failurePage;
  }

  public void serve(Exchange exchange) {
    HttpServletRequest request = exchange.request();
    long start = System.nanoTime();
    exchange
        .with("Cache-Control", "no-store")
        .with("X-Content-Type-Options", "nosniff")
        .with("X-Robots-Tag", "noindex")
        .with("Referrer-Policy", "same-origin")
        .with("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
    Endpoint endpoint = unknown(request, List.of());
    boolean reading = false;
    AtomicBoolean admitted = new AtomicBoolean();
    try (RequestBodies.Share share = guards.bodies().share()) {
      endpoint = route(exchange);
      // Whoever watches over the server may be outside its perimeter, and learns nothing from this.
      if (endpoint.path().equals(HEALTH)) {
        endpoint.handler().accept(exchange);
        return;
      }
      OriginCheck.Arrival arrival = guards.originCheck().check(request);
      exchange.origin = arrival.origin();
      exchange.client = arrival.client();
      arrival.foreignSite().ifPresent(site -> shareWith(site, exchange));
      if (request.getMethod().equals("OPTIONS") && arrival.foreignSite().isPresent()) {
        exchange.send(204);
      } else if (endpoint.style() == Style.FREE) {
        endpoint.handler().accept(exchange);
      } else {
        reading = true;
        exchange.readBody(share);
        reading = false;
        try (ConcurrencyLimiter.Turn turn = guards.admission().enter()) {
          exchange.endTurn = turn::close;
          Endpoint chosen = endpoint;
          onWorker(
              () -> {
                guards.guard().check(exchange, chosen, arrival.client());
                admitted.set(true);
                ScopedValue.where(SignInLinkIssuer.ORIGIN, arrival.origin())
                    .run(() -> chosen.handler().accept(exchange));
              });
        }
      }
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
      fail(exchange, endpoint, e, admitted.get());
      if (reading && !(e.getCause() instanceof IOException)) {
        guards.bodies().discard(request);
      }
    } finally {
      guards
          .metrics()
          .count(
              endpoint.path(),
              exchange.response().getStatus(),
              Duration.ofNanos(System.nanoTime() - start));
    }
  }

  /** Virtual threads are not preempted, so a long search on one would hold up every connection. */
  private void onWorker(Runnable work) {
    try {
      CompletableFuture.runAsync(work, workers).join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case RuntimeException failure -> throw failure;
        case Error failure -> throw failure;
        case null, default -> throw e;
      }
    }
  }

  private Endpoint route(Exchange exchange) {
    HttpServletRequest request = exchange.request();
    List<Router.Match> matches = router.at(request.getRequestURI());
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    for (Router.Match match : matches) {
      if (match.endpoint().method().equals(method)) {
        exchange.variables = match.variables();
        return match.endpoint();
      }
    }
    return unknown(request, matches.stream().map(Router.Match::endpoint).toList());
  }

  /** Is guarded like any other endpoint, so that a stranger learns nothing of what exists. */
  private static Endpoint unknown(HttpServletRequest request, List<Endpoint> others) {
    if (!others.isEmpty()) {
      Endpoint near = others.getFirst();
      String allowed = String.join(", ", others.stream().map(Endpoint::method).distinct().toList());
      ErrorDocument refusal =
          ErrorDocument.of(
              new ToolError(
                  ErrorCode.USAGE,
                  near.style() == Style.PAGE && allowed.equals("POST")
                      ? "This address only takes what a form sends. Nothing was done by opening it."
                      : "This address takes only " + allowed + "."));
      return new Endpoint(
          "*",
          near.path(),
          near.style(),
          near.audience(),
          exchange -> exchange.with("Allow", allowed).sendFailure(405, refusal));
    }
    boolean browser = String.valueOf(request.getHeader("Accept")).contains("text/html");
    // Clients probe for discovery documents, and take anything but 404 for a fault.
    Audience audience =
        request.getRequestURI().contains("/.well-known/") ? Audience.ANYONE : Audience.CATALOG;
    return new Endpoint(
        "*",
        NO_ROUTE,
        browser ? Style.PAGE : Style.API,
        audience,
        _ -> {
          throw ToolError.notFound(
              "There is nothing at this address. /openapi.json lists the API.");
        });
  }

  private static void shareWith(String site, Exchange exchange) {
    exchange
        .with("Access-Control-Allow-Origin", site)
        .with("Vary", "Origin")
        .with(
            "Access-Control-Allow-Headers",
            exchange.header("Access-Control-Request-Headers").orElse("Authorization"))
        .with(
            "Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After, ETag");
  }

  private void fail(Exchange exchange, Endpoint endpoint, Throwable thrown, boolean admitted) {
    ErrorDocument failure = documentOf(thrown);
    if (exchange.response().isCommitted()) {
      return;
    }
    if (failure.code() == ErrorCode.UNAUTHENTICATED && endpoint.style() == Style.MCP) {
      exchange.with("WWW-Authenticate", mcpChallenge.apply(exchange, endpoint.path()));
    }
    int status = exchange.prepareFailure(failure);
    if (status < 500 && (!admitted || status == 429)) {
      Surface surface =
          endpoint.style() == Style.MCP
              ? Surface.MCP
              : endpoint.style() == Style.PAGE ? Surface.PAGE : Surface.REST;
      guards.refusals().record(exchange, endpoint.path(), surface, failure);
    }
    if (endpoint.style() == Style.PAGE && exchange.identity().isPresent()) {
      failurePage.accept(exchange, failure);
    } else {
      exchange.sendFailure(status, failure);
    }
  }

  private static ErrorDocument documentOf(Throwable thrown) {
    if (thrown instanceof ToolError error
        && (error.code().httpStatus() < 500 || error.details().isPresent())) {
      return ErrorDocument.of(error);
    }
    Optional<ToolError> foreseen =
        thrown instanceof ToolError error ? inGeneralTerms(error.code()) : Optional.empty();
    ErrorDocument concealed =
        ErrorDocument.of(
            foreseen.orElseGet(
                () ->
                    new ToolError(
                        ErrorCode.UNEXPECTED,
                        "The server failed unexpectedly. Give its operator this request's id.")));
    LoggerFactory.getLogger(RequestPipeline.class)
        .error(
            "Request {} failed: {}",
            concealed.error().requestId(),
            thrown.getMessage(),
            foreseen.isPresent() ? null : thrown);
    return concealed;
  }

  /** What is wrong with the database or the provider is for the operator, not for a stranger. */
  private static Optional<ToolError> inGeneralTerms(ErrorCode code) {
    if (code == ErrorCode.STORAGE) {
      return Optional.of(
          new ToolError(
              code,
              "The server cannot use its storage, perhaps because its disk is full. Tell its"
                  + " operator."));
    }
    if (code.exitCode() == ErrorCode.UNAVAILABLE.exitCode()) {
      return Optional.of(
          new ToolError(
              ErrorCode.UNAVAILABLE,
              "Something that the server depends on is not answering. Try again shortly."));
    }
    return Optional.empty();
  }
}
