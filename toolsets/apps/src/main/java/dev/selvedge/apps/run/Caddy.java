package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.store.Application;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.time.Elapsed;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Routes hostnames through Caddy's admin API. It touches only the routes that it made. */
public final class Caddy {
  public static final Setting<String> URL =
      new Setting<>(
          "apps.caddy_url",
          String.class,
          "",
          "The address of Caddy's admin API, through which hostnames are routed");
  public static final Setting<String> SERVER =
      new Setting<>(
          "apps.caddy_server",
          String.class,
          "",
          "Which of Caddy's HTTP servers gets the routes; its first by default");

  /** Caddy may have been restarted or reloaded without them, so routes are checked this often. */
  private static final Duration RECHECK = Duration.ofSeconds(15);

  private record Sent(JsonNode route, Instant at) {}

  private final ToolsetContext context;
  private final ExternalResourceTracker routes;
  private final Map<Long, Sent> sent = new HashMap<>();

  Caddy(ToolsetContext context) {
    this.context = context;
    this.routes = new ExternalResourceTracker(context, "caddy");
  }

  /** Returns why the hostnames are not routed, if they are not. */
  synchronized Optional<String> route(Application application, List<String> upstreams) {
    if (application.config().hostnames().isEmpty()) {
      return Optional.empty();
    }
    if (context.setting(URL).isEmpty()) {
      return Optional.of("Its hostnames are not routed, since apps.caddy_url is not set.");
    }
    String id = routes.nameOf(application.id());
    ObjectNode route = Json.object().put("@id", id).put("terminal", true);
    route.putArray("match").addObject().set("host", Json.tree(application.config().hostnames()));
    route
        .putArray("handle")
        .addObject()
        .put("handler", "reverse_proxy")
        .set(
            "upstreams",
            Json.tree(
                upstreams.stream().sorted().map(address -> Map.of("dial", address)).toList()));
    Sent last = sent.get(application.id());
    try {
      if (last == null
          || !last.route().equals(route)
          || last.at().plus(RECHECK).isBefore(Elapsed.steadyNow())) {
        routes.add(application.id());
        put(id, route);
        sent.put(application.id(), new Sent(route, Elapsed.steadyNow()));
      }
      return Optional.empty();
    } catch (ToolError e) {
      return Optional.of(e.getMessage());
    }
  }

  /** A new route goes first, or a catch-all of the operator's would hide it. */
  private void put(String id, JsonNode route) {
    JsonNode present = caddy().json("GET", "/id/" + id, null);
    if (present.has("@id")) {
      if (!present.equals(route)) {
        caddy().send("PATCH", "/id/" + id, route);
      }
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
    sent.keySet().retainAll(routed);
    if (!context.setting(URL).isEmpty()) {
      routes.removeAllBut(routed, id -> caddy().send("DELETE", "/id/" + id, null));
    }
  }

  private AdminApiClient caddy() {
    return new AdminApiClient("Caddy", context.setting(URL), Map.of());
  }
}
