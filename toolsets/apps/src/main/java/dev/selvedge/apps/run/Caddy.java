package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.store.Application;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Routes hostnames through Caddy's admin API. It touches only the routes that it made. */
public final class Caddy implements AutoCloseable {
  public static final Setting<String> URL =
      new Setting<>(
          "apps.caddy_url",
          String.class,
          "",
          "The address of Caddy's admin API, through which hostnames are routed; without one, a"
              + " caddy on the PATH is run");
  public static final Setting<String> SERVER =
      new Setting<>(
          "apps.caddy_server",
          String.class,
          "",
          "Which of Caddy's HTTP servers gets the routes; its first by default");

  /**
   * How an application's hostnames stand.
   *
   * @param problem why they do not reach it
   */
  record Routing(List<String> upstreams, Optional<String> problem, Optional<String> note) {}

  private final ToolsetContext context;
  private final ExternalResourceTracker routes;
  private final ManagedCaddy managed;
  private final SupervisedGate gate;
  private @Nullable Boolean readsFiles;

  public Caddy(ToolsetContext context) {
    this.context = context;
    this.routes = new ExternalResourceTracker(context, "caddy");
    this.managed = new ManagedCaddy(context);
    this.gate = new SupervisedGate(context);
  }

  /**
   * Reads the route each time, since Caddy may have been reloaded without it. {@code choose} is
   * given its upstreams.
   */
  synchronized Routing route(Application application, UnaryOperator<List<String>> choose) {
    if (application.config().hostnames().isEmpty()) {
      return new Routing(List.of(), Optional.empty(), Optional.empty());
    }
    boolean isOurs = context.setting(URL).isEmpty();
    if (isOurs && !managed.isInstalled()) {
      return new Routing(
          List.of(),
          Optional.empty(),
          Optional.of(
              "Its hostnames are not routed. Put caddy on the PATH, or set apps.caddy_url."));
    }
    try {
      if (isOurs) {
        managed.ensureRunning();
      }
      String id = routes.nameOf(application.id());
      JsonNode present = caddy().json("GET", "/id/" + id, null);
      UpstreamFiles files = filesOf(id);
      List<String> named = CaddyRoute.upstreamsOf(present);
      List<String> before = named.stream().anyMatch(files::has) ? files.addresses() : named;
      if (readsFiles == null || !present.has("@id")) {
        readsFiles = UpstreamFiles.areReadBy(caddy(), routesFolder());
      }
      List<String> upstreams = choose.apply(before);
      boolean signsIn = application.config().whoMayEnter().needsSignIn();
      CaddyRoute.Proxies proxies;
      if (readsFiles && !upstreams.isEmpty()) {
        int places = Math.max(1, application.config().copies());
        files.point(upstreams, places);
        proxies =
            new CaddyRoute.Proxies(
                files.upstreams(true, places),
                files.upstreams(false, places),
                files.sidePlaceholder());
      } else {
        proxies =
            new CaddyRoute.Proxies(
                upstreams, upstreams.equals(named) ? CaddyRoute.drainingOf(present) : before, null);
      }
      ObjectNode route =
          CaddyRoute.of(id, application, proxies, signsIn ? gate.address() : Optional.empty());
      if (!route.equals(present)) {
        routes.add(application.id());
        put(id, route, present.has("@id"));
      }
      return new Routing(
          upstreams,
          signsIn ? gate.problemWith(application) : Optional.empty(),
          isOurs
              ? Optional.of(managed.whereToFind(application.config().hostnames().getFirst()))
              : Optional.empty());
    } catch (ToolError e) {
      return new Routing(
          List.of(),
          Optional.of("Its hostnames are not routed. " + e.getMessage()),
          Optional.empty());
    }
  }

  /** Whether Caddy should have its route, and at this moment does not. */
  public boolean hasLost(Application application) {
    try {
      return !application.config().hostnames().isEmpty()
          && isKnown()
          && !caddy().json("GET", "/id/" + routes.nameOf(application.id()), null).has("@id");
    } catch (ToolError _) {
      return true;
    }
  }

  boolean isIdle(Application application, String address) {
    UpstreamFiles files = filesOf(routes.nameOf(application.id()));
    try {
      return caddy()
          .json("GET", "/reverse_proxy/upstreams", null)
          .valueStream()
          .filter(upstream -> upstream.path("num_requests").asInt(0) > 0)
          .map(upstream -> upstream.path("address").asString(""))
          .noneMatch(busy -> busy.equals(address) || files.isDraining(busy));
    } catch (ToolError _) {
      return true;
    }
  }

  /** A new route goes first, or a catch-all of the operator's would hide it. */
  private void put(String id, JsonNode route, boolean exists) {
    if (exists) {
      caddy().send("PATCH", "/id/" + id, route);
      return;
    }
    JsonNode servers = caddy().json("GET", "/config/", null).at("/apps/http/servers");
    String server =
        servers.propertyNames().stream()
            .filter(
                name -> context.setting(SERVER).isEmpty() || name.equals(context.setting(SERVER)))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "Caddy has no such HTTP server. Give it one, or correct"
                            + " apps.caddy_server."));
    String path = "/config/apps/http/servers/" + URLEncoder.encode(server, UTF_8) + "/routes";
    JsonNode existing = servers.path(server).path("routes");
    if (!existing.isArray()) {
      caddy().send("PUT", path, Json.array().add(route));
    } else {
      caddy()
          .send(
              existing.isEmpty() ? "POST" : "PUT", existing.isEmpty() ? path : path + "/0", route);
    }
  }

  synchronized void retainOnly(Set<Long> routed) {
    if (isKnown()) {
      routes.removeAllBut(
          routed,
          id -> {
            caddy().send("DELETE", "/id/" + id, null);
            Folders.delete(filesOf(id).folder());
          });
    }
  }

  private UpstreamFiles filesOf(String id) {
    return new UpstreamFiles(routesFolder().resolve(id));
  }

  private Path routesFolder() {
    return context.folder().resolve("routes");
  }

  private boolean isKnown() {
    return !context.setting(URL).isEmpty() || managed.adminUrl().isPresent();
  }

  private AdminApiClient caddy() {
    return new AdminApiClient(
        "Caddy",
        context.setting(URL).isEmpty() ? managed.adminUrl().orElse("") : context.setting(URL),
        Map.of());
  }

  @Override
  public void close() {
    gate.close();
  }
}
