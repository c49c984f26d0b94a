package dev.selvedge.apps.run;

import dev.selvedge.api.web.SignInGate;
import dev.selvedge.apps.config.Access;
import dev.selvedge.apps.store.Application;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes an application's route in Caddy's JSON. */
final class CaddyRoute {
  /**
   * How long Caddy holds a request while nothing listens, as when one copy gives way to the next.
   */
  private static final String TIME_TO_TRY = "15s";

  private static final String PROXY = "reverse_proxy";

  /**
   * The second holds what is draining, since Caddy counts requests to an upstream only while a
   * route names it.
   *
   * @param firstIf a placeholder that says whether the first is in use; without one, it always is
   */
  record Proxies(List<String> first, List<String> second, @Nullable String firstIf) {}

  private CaddyRoute() {}

  /**
   * The steps end with two proxies, and a request reaches one of them.
   *
   * @param gate the address of the sign-in gate, if the application needs it
   */
  static ObjectNode of(String id, Application application, Proxies proxies, Optional<String> gate) {
    ObjectNode route = Json.object().put("@id", id).put("terminal", true);
    route.putArray("match").addObject().set("host", Json.tree(application.config().hostnames()));
    ArrayNode steps =
        route.putArray("handle").addObject().put("handler", "subroute").putArray("routes");
    Access access = application.config().whoMayEnter();
    if (!access.from().isEmpty()) {
      step(
          steps,
          Map.of("not", List.of(Map.of("remote_ip", Map.of("ranges", access.from())))),
          answer(403, "Your address may not reach this application."));
    }
    // Only the gate says who a visitor is. Many frameworks read '_' in a header's name as '-'.
    step(
        steps,
        null,
        Json.object()
            .put("handler", "headers")
            .set(
                "request",
                Json.tree(
                    Map.of(
                        "delete",
                        List.of(
                            SignInGate.USER, SignInGate.ROLE, "X_Selvedge*", "X-Selvedge_*")))));
    if (application.config().staticFolder() != null) {
      step(
          steps,
          null,
          Json.object()
              .put("handler", "encode")
              .set("encodings", Json.tree(Map.of("gzip", Map.of()))));
    }
    if (access.needsSignIn()) {
      gate.ifPresentOrElse(
          address -> askGate(steps, address, application.id()),
          () -> step(steps, null, answer(503, "Signing in is not available.")));
    }
    step(
        steps,
        proxies.firstIf() == null
            ? null
            : Map.of("vars", Map.of(proxies.firstIf(), List.of("true"))),
        proxy(proxies.first()));
    step(steps, null, proxy(proxies.second()));
    return route;
  }

  static List<String> upstreamsOf(JsonNode route) {
    return addresses(route, 2);
  }

  static List<String> drainingOf(JsonNode route) {
    return addresses(route, 1);
  }

  private static List<String> addresses(JsonNode route, int fromEnd) {
    JsonNode steps = route.at("/handle/0/routes");
    return steps.path(steps.size() - fromEnd).at("/handle/0/upstreams").findValuesAsString("dial");
  }

  private static void askGate(ArrayNode steps, String gate, long application) {
    Map<String, String> asking =
        Map.of(
            SignInGate.APPLICATION,
            String.valueOf(application),
            "X-Forwarded-Method",
            "{http.request.method}",
            "X-Forwarded-Uri",
            "{http.request.uri}");
    step(
        steps,
        Map.of("path", List.of(SignInGate.PREFIX + "*")),
        proxy(List.of(gate)).set("headers", setting(asking)));
    ObjectNode check = proxy(List.of(gate)).set("headers", setting(asking));
    check.putObject("rewrite").put("method", "GET").put("uri", SignInGate.CHECK + "?");
    ObjectNode admitted = check.putArray("handle_response").addObject();
    admitted.putObject("match").putArray("status_code").add(2);
    Map<String, String> passed =
        new TreeMap<>(
            Map.of(
                SignInGate.USER,
                SignInGate.USER,
                SignInGate.ROLE,
                SignInGate.ROLE,
                "Cookie",
                SignInGate.COOKIE,
                "Authorization",
                SignInGate.AUTHORIZATION));
    passed.replaceAll((_, header) -> "{http.reverse_proxy.header." + header + "}");
    step(admitted.putArray("routes"), null, setting(passed).put("handler", "headers"));
    step(steps, null, check);
    for (String header : passed.keySet()) {
      step(
          steps,
          Map.of("header", Map.of(header, List.of(SignInGate.NONE))),
          Json.object()
              .put("handler", "headers")
              .set("request", Json.tree(Map.of("delete", List.of(header)))));
    }
  }

  private static ObjectNode setting(Map<String, String> headers) {
    ObjectNode operations = Json.object();
    ObjectNode set = operations.putObject("request").putObject("set");
    headers.forEach((name, value) -> set.putArray(name).add(value));
    return operations;
  }

  private static ObjectNode proxy(List<String> addresses) {
    ObjectNode proxy =
        Json.object()
            .put("handler", PROXY)
            .set(
                "upstreams",
                Json.tree(addresses.stream().map(address -> Map.of("dial", address)).toList()));
    if (!addresses.isEmpty()) {
      proxy
          .putObject("load_balancing")
          .put("try_duration", TIME_TO_TRY)
          .put("try_interval", "100ms");
    }
    return proxy;
  }

  private static ObjectNode answer(int status, String text) {
    return Json.object()
        .put("handler", "static_response")
        .put("status_code", status)
        .put("body", text + "\n");
  }

  private static void step(ArrayNode steps, @Nullable Map<String, ?> match, ObjectNode handler) {
    ObjectNode step = steps.addObject();
    if (match != null) {
      step.putArray("match").add(Json.tree(match));
    }
    step.putArray("handle").add(handler);
  }
}
