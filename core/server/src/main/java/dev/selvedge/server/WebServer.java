package dev.selvedge.server;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.server.access.Authenticator;
import dev.selvedge.server.access.ExpiringValueStore;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.access.OidcVerifier;
import dev.selvedge.server.access.SignInLinkIssuer;
import dev.selvedge.server.access.TemporaryTokens;
import dev.selvedge.server.http.AccessGuard;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.http.ConcurrencyLimiter;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.JettyListener;
import dev.selvedge.server.http.Metrics;
import dev.selvedge.server.http.OriginCheck;
import dev.selvedge.server.http.PageShell;
import dev.selvedge.server.http.RefusalLog;
import dev.selvedge.server.http.RequestBodies;
import dev.selvedge.server.http.RequestPipeline;
import dev.selvedge.server.jobs.Scheduler;
import dev.selvedge.server.mcp.McpEndpoint;
import dev.selvedge.server.oauth.ClientRegistration;
import dev.selvedge.server.oauth.ConsentPage;
import dev.selvedge.server.oauth.DiscoveryDocuments;
import dev.selvedge.server.oauth.TokenEndpoint;
import dev.selvedge.server.pages.ApiKeyField;
import dev.selvedge.server.pages.FormOutcomes;
import dev.selvedge.server.pages.FormSubmissions;
import dev.selvedge.server.pages.SignIn;
import dev.selvedge.server.pages.SubmissionPage;
import dev.selvedge.server.pages.ToolsetPages;
import dev.selvedge.server.rest.RestApi;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server on one core. It keeps nothing in memory that another replica would need. */
public final class WebServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(WebServer.class);
  private static final Duration TICK = Duration.ofSeconds(15);

  /**
   * What the command line decides; a null leaves it to the settings.
   *
   * @param toolsets the only ones to serve; empty for all
   * @param personal for the home's owner alone, so it runs no jobs and never opens the catalog
   */
  public record Options(
      @Nullable String host,
      @Nullable Integer port,
      List<String> toolsets,
      boolean allowWrite,
      boolean personal) {}

  private final Core core;
  private final Options options;
  private final Clock clock;
  private final Database database;
  private final OriginCheck originCheck;
  private final CallerFactory callers;
  private final McpEndpoint mcp;
  private final Scheduler scheduler;
  private final JettyListener listener;
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final ScheduledExecutorService ticks =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().daemon().name("ticks").factory());

  private WebServer(Core core, Options options) {
    Settings settings = core.settings();
    this.core = core;
    this.options = options;
    clock = core.environment().clock();
    originCheck = new OriginCheck(settings, options.personal());
    List<String> served =
        options.toolsets().isEmpty()
            ? List.of()
            : core.dispatcher().registry().chooseToolsets(options.toolsets());
    callers =
        new CallerFactory(
            core.dispatcher().registry(),
            served,
            options.allowWrite(),
            options.personal(),
            !options.personal() && settings.get(ServerSettings.AUDIT_ADDRESSES));
    database = core.database();
    mcp =
        new McpEndpoint(
            new McpMethods(core.dispatcher()), callers, new ExpiringValueStore(database, clock));
    scheduler =
        new Scheduler(
            core.dispatcher(),
            database,
            clock,
            job -> Thread.ofPlatform().daemon().name("job").start(job));
    listener =
        new JettyListener(
            requireNonNullElse(options.host(), settings.get(ServerSettings.HOST)),
            requireNonNullElse(options.port(), settings.get(ServerSettings.PORT)));
  }

  /** Returns once the server answers. The core must have the {@link ServerToolset}. */
  public static WebServer start(Core core, Options options) {
    WebServer server = new WebServer(core, options);
    try {
      // Fails where the database takes no writes, since every request would then be refused.
      server.announceAddress();
      RequestPipeline pipeline = server.assemble();
      core.dispatcher().registry().toolsets().forEach(server::prepare);
      server.tick();
      server.listener.start(pipeline::serve);
      var _ =
          server.ticks.scheduleWithFixedDelay(
              server::tick, TICK.toSeconds(), TICK.toSeconds(), TimeUnit.SECONDS);
      return server;
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
  }

  /** Where it listens. */
  public String address() {
    return listener.address();
  }

  public boolean isOnLoopback() {
    return listener.isOnLoopback();
  }

  /** Where its users find it. */
  public String publicAddress() {
    return originCheck.publicUrl().orElse(address());
  }

  public List<Endpoint> endpoints() {
    return List.copyOf(endpoints);
  }

  /** A single-use link that signs a browser in as the home's owner, who is an admin. */
  public String ownerLink(String path) {
    return address()
        + SignInLinkIssuer.PATH
        + new TemporaryTokens(database, clock)
            .issue(TemporaryTokens.Kind.LINK, TemporaryTokens.Grant.to(Identity.OWNER, path));
  }

  private RequestPipeline assemble() {
    Settings settings = core.settings();
    Optional<OidcVerifier> oidc =
        options.personal()
            ? Optional.empty()
            : OidcVerifier.from(settings::get, originCheck.publicUrl());
    Authenticator authenticator = new Authenticator(database, clock, oidc);
    AccessGuard guard =
        new AccessGuard(
            authenticator,
            core.quotas(),
            !options.personal() && settings.get(ServerSettings.OPEN_CATALOG));
    ConcurrencyLimiter admission =
        new ConcurrencyLimiter(
            settings.get(ServerSettings.MAX_RUNNING), settings.get(ServerSettings.MAX_WAITING));
    RefusalLog refusals = new RefusalLog(core.events(), clock);
    Metrics metrics = new Metrics(admission);
    core.events().watch(metrics::count);

    FormSubmissions forms =
        new FormSubmissions(new FormOutcomes(new ExpiringValueStore(database, clock)), clock);
    ToolsetPages site = new ToolsetPages(core.dispatcher(), callers, guard, forms);
    DiscoveryDocuments discovery = new DiscoveryDocuments(oidc);
    TemporaryTokens grants = new TemporaryTokens(database, clock);
    ClientRegistration clients = new ClientRegistration(database, clock);
    ApiKeyField prompt = new ApiKeyField(authenticator, refusals);
    SignIn signIn = new SignIn(grants, prompt, site.layout(), forms);

    endpoints.add(
        new Endpoint(
            "GET",
            RequestPipeline.HEALTH,
            Endpoint.Style.FREE,
            Audience.ANYONE,
            this::reportHealth));
    endpoints.add(metrics.endpoint());
    endpoints.addAll(mcp.endpoints());
    endpoints.addAll(new RestApi(core.dispatcher(), callers).endpoints());
    endpoints.addAll(discovery.endpoints());
    endpoints.add(clients.endpoint(guard, refusals));
    endpoints.addAll(new ConsentPage(clients, grants, prompt, site.layout()).endpoints());
    endpoints.addAll(new TokenEndpoint(clients, grants).endpoints(refusals));
    endpoints.addAll(signIn.endpoints());
    endpoints.addAll(PageShell.endpoints());
    endpoints.addAll(new SubmissionPage(forms, site.layout()).endpoints());
    endpoints.addAll(site.endpoints());
    int maxBody = Math.clamp(settings.get(ServerSettings.MAX_BODY), 1_024, 1 << 30);
    return new RequestPipeline(
        endpoints,
        new RequestPipeline.Guards(
            originCheck, new RequestBodies(maxBody), admission, guard, refusals, metrics),
        signIn::showFailure,
        discovery::challenge);
  }

  /** A toolset that cannot prepare says so again at each call, and must not keep the rest down. */
  private void prepare(String name, Toolset toolset) {
    try {
      if (callers.served().isEmpty() || callers.served().contains(name)) {
        toolset.prepare();
      }
    } catch (ToolError e) {
      log.warn("The toolset {} is not ready. {}", name, e.getMessage());
    }
  }

  private void announceAddress() {
    new ExpiringValueStore(database, clock)
        .put(SignInLinkIssuer.ADDRESS, publicAddress(), TICK.multipliedBy(2));
  }

  private void tick() {
    try {
      announceAddress();
      if (!options.personal()) {
        scheduler.tick();
      }
    } catch (RuntimeException e) {
      log.warn("Scheduled jobs could not be checked. {}", e.getMessage());
    }
  }

  private void reportHealth(Exchange exchange) {
    try {
      // The address lapses once the database takes no writes, and then no request is admitted.
      if (new ExpiringValueStore(database, clock).get(SignInLinkIssuer.ADDRESS).isEmpty()) {
        announceAddress();
      }
      exchange.sendJson(200, Json.object().put("status", "ok").put("version", Version.CURRENT));
    } catch (ToolError _) {
      exchange
          .with("Retry-After", "1")
          .sendJson(
              503, Json.object().put("status", "no database").put("version", Version.CURRENT));
    }
  }

  @Override
  public void close() {
    ticks.shutdown();
    scheduler.stop();
    mcp.stop();
    listener.close();
  }
}
