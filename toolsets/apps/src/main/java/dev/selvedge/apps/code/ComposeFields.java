package dev.selvedge.apps.code;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.apps.config.AppConfig;
import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads those fields of Compose services that have a short form and a long one. */
public final class ComposeFields {
  private static final Pattern SHORT =
      Pattern.compile("(?:(?:(.+):)?([\\d-]*):)?(\\d{1,5})(?:/tcp)?");

  /** The service that is checked and routed to, with its port in the container. */
  record Routed(String service, int port) {}

  private record Published(String outer, int inner) {}

  private ComposeFields() {}

  static Optional<Routed> choose(Map<String, ObjectNode> services, AppConfig config) {
    if (config.service() != null && !services.containsKey(config.service())) {
      throw ToolError.invalid(
          "'service' must be one of " + String.join(", ", services.keySet()) + ".");
    }
    List<Routed> found = new ArrayList<>();
    services.forEach(
        (name, service) -> {
          if (config.service() == null || name.equals(config.service())) {
            service
                .path("ports")
                .valueStream()
                .flatMap(port -> read(port).stream())
                .filter(
                    port ->
                        config.port() == null
                            || config.port() == port.inner()
                            || port.outer().equals(String.valueOf(config.port())))
                .findFirst()
                .ifPresent(port -> found.add(new Routed(name, port.inner())));
          }
        });
    if (found.isEmpty() && config.service() != null && config.port() != null) {
      found.add(new Routed(config.service(), config.port()));
    }
    boolean isNeeded =
        !config.hostnames().isEmpty()
            || config.service() != null
            || config.port() != null
            || (config.health() != null && config.health().path() != null);
    if (found.size() != 1 && isNeeded) {
      throw ToolError.invalid(
          (found.isEmpty()
                  ? "No service publishes a port to route to."
                  : "Several services publish a port: "
                      + found.stream().map(Routed::service).collect(joining(", "))
                      + ".")
              + " Name one as 'service', with its 'port' in the container, under x-selvedge in the"
              + " Compose file.");
    }
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }

  /**
   * Has a service publish this port. Where sign-in guards it, that is on loopback alone, or it
   * would be a way round. So are its other ports, unless they name an address.
   */
  public static void publish(ObjectNode service, int inner, boolean guarded) {
    List<JsonNode> given = service.path("ports").valueStream().toList();
    ArrayNode ports = service.putArray("ports");
    for (JsonNode port : given) {
      read(port)
          .filter(each -> guarded && each.inner() == inner)
          .ifPresentOrElse(
              each -> ports.add("127.0.0.1:" + each.outer() + ":" + inner),
              () -> ports.add(guarded ? onLoopback(port) : port));
    }
    if (given.stream()
        .flatMap(port -> read(port).stream())
        .noneMatch(port -> port.inner() == inner)) {
      ports.add("127.0.0.1::" + inner);
    }
  }

  private static JsonNode onLoopback(JsonNode port) {
    if (port instanceof ObjectNode fields) {
      return fields.has("host_ip") ? fields : fields.put("host_ip", "127.0.0.1");
    }
    String text = port.asString("");
    return text.matches(".*:.*:.*")
        ? port
        : Json.tree((text.contains(":") ? "127.0.0.1:" : "127.0.0.1::") + text);
  }

  static String targetOf(JsonNode mount) {
    return mount.isObject()
        ? mount.path("target").asString("")
        : mount.asString("").replaceFirst("^[^:]*:(?=/)", "").replaceFirst(":.*", "");
  }

  public static boolean isUnnamedVolume(JsonNode mount) {
    return mount.isObject()
        ? mount.path("type").asString("").equals("volume") && !mount.has("source")
        : !mount.asString("").contains(":");
  }

  /** Labels or variables, written as a mapping or as a list of NAME=VALUE. */
  public static Map<String, String> pairs(JsonNode field) {
    Map<String, String> pairs = new TreeMap<>();
    field.forEachEntry((name, value) -> pairs.put(name, value.asString("")));
    if (field.isArray()) {
      field
          .valueStream()
          .map(pair -> pair.asString("").split("=", 2))
          .forEach(pair -> pairs.put(pair[0], pair.length > 1 ? pair[1] : ""));
    }
    return pairs;
  }

  private static Optional<Published> read(JsonNode port) {
    if (port.isObject()) {
      return port.path("protocol").asString("tcp").equals("tcp")
          ? Optional.of(
              new Published(port.path("published").asString(""), port.path("target").asInt(0)))
          : Optional.empty();
    }
    Matcher parts = SHORT.matcher(port.asString(""));
    return parts.matches()
        ? Optional.of(
            new Published(requireNonNullElse(parts.group(2), ""), Integer.parseInt(parts.group(3))))
        : Optional.empty();
  }
}
