package dev.selvedge.apps.config;

import static dev.selvedge.apps.config.AppConfig.require;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads Edgible's application file, as an application for each workload. Whatever would guard one
 * or keep its data, and has no counterpart here, is refused rather than dropped.
 */
final class EdgibleDocument {
  /** Its logFile is dropped, since the supervisor keeps the logs. */
  private static final Set<String> WORKLOAD_KEYS =
      Set.of(
          "name",
          "type",
          "command",
          "image",
          "composeFile",
          "workingDir",
          "logFile",
          "env",
          "ports",
          "storage");

  private static final Set<String> SPEC_KEYS =
      Set.of("placement", "cloud", "workloads", "storage", "access");
  private static final Set<String> ACCESS_KEYS =
      Set.of("name", "type", "target", "hostname", "tls", "policies");

  private final JsonNode spec;
  private final String name;
  private final List<ObjectNode> configs = new ArrayList<>();
  private final Set<String> mounted = new HashSet<>();

  private EdgibleDocument(JsonNode tree) {
    spec = tree.path("spec");
    name = tree.at("/metadata/name").asString("");
  }

  static boolean isOne(JsonNode tree) {
    return tree.has("apiVersion") && tree.has("spec");
  }

  static List<AppConfig> read(JsonNode tree) {
    require(
        tree.path("apiVersion").asString("").equals("v3")
            && tree.path("kind").asString("").equals("Application"),
        "apiVersion",
        "must be v3, with the kind Application. `selvedge app schema` has Selvedge's own form");
    require(
        isNothing(tree.at("/metadata/dependsOn")),
        "metadata.dependsOn",
        "is not supported. Remove it, and create the others first");
    List<ObjectNode> configs = new EdgibleDocument(tree).translate();
    return IntStream.range(0, configs.size()).mapToObj(i -> bind(configs.get(i), i)).toList();
  }

  private static AppConfig bind(ObjectNode config, int workload) {
    try {
      return AppConfig.of(config);
    } catch (ToolError e) {
      if (e.details().orElse(null) instanceof Binder.Misfit misfit) {
        throw new ToolError(e.code(), e.getMessage(), e)
            .withDetails(
                new Binder.Misfit(placeOf(misfit.field(), "spec.workloads[" + workload + "].")));
      }
      throw e;
    }
  }

  /** Where one of our fields stands in such a file. */
  private static String placeOf(String field, String workload) {
    return switch (field.replaceFirst("(?s)[.\\[].*", "")) {
      case "name" -> "metadata.name";
      case "hostnames", "access" -> "spec.access";
      case "port" -> workload + "ports";
      case "volumes" -> workload + "storage";
      default -> workload + field.replace("working_dir", "workingDir");
    };
  }

  private List<ObjectNode> translate() {
    refuseOthers(spec, SPEC_KEYS, "spec.");
    require(
        spec.path("workloads").isArray() && !spec.path("workloads").isEmpty(),
        "spec.workloads",
        "must list a workload");
    for (String list : List.of("access", "storage")) {
      require(
          spec.path(list).isArray() || isNothing(spec.path(list)),
          "spec." + list,
          "must be a list");
    }
    for (int i = 0; i < spec.path("workloads").size(); i++) {
      configs.add(workload(spec.path("workloads").path(i), "spec.workloads[" + i + "]."));
    }
    for (int i = 0; i < spec.path("storage").size(); i++) {
      JsonNode storage = spec.path("storage").path(i);
      refuseOthers(storage, Set.of("name", "type", "size", "mobility"), "spec.storage[" + i + "].");
      require(
          mounted.contains(storage.path("name").asString("")),
          "spec.storage[" + i + "]",
          "is in no workload's storage, with a mountPath. Add it there, or remove it");
    }
    for (int i = 0; i < spec.path("access").size(); i++) {
      access(spec.path("access").path(i), "spec.access[" + i + "]");
    }
    configs.forEach(
        config -> {
          if (config.path("access").size() == 1
              && config.at("/access/allow").asString().equals("public")) {
            config.remove("access");
          }
        });
    return configs;
  }

  private ObjectNode workload(JsonNode workload, String path) {
    require(
        List.of("managed-process", "docker", "compose")
            .contains(workload.path("type").asString("")),
        path + "type",
        "must be managed-process, docker or compose");
    refuseOthers(workload, WORKLOAD_KEYS, path);
    require(
        isNothing(workload.path("ports"))
            || (workload.path("ports").size() == 1
                && workload.at("/ports/0/containerPort").isValueNode()),
        path + "ports",
        "may list one port, with its containerPort. Keep the one to route to");
    require(
        workload.at("/ports/0/protocol").asString("tcp").matches("tcp|https?"),
        path + "ports",
        "must be tcp, since its health is checked by connecting. Remove it");
    ObjectNode config =
        Json.object()
            .put(
                "name",
                configs.isEmpty()
                    ? name
                    : name
                        + "-"
                        + workload.path("name").asString(String.valueOf(configs.size() + 1)));
    Stream.of("command", "image", "workingDir", "env")
        .filter(workload::has)
        .forEach(key -> config.set(key, workload.path(key)));
    if (workload.has("composeFile")) {
      config.set("compose", workload.path("composeFile"));
    }
    JsonNode command = workload.path("command");
    if (command.isString() && command.asString().matches("[\\w ./:=,@+-]+")) {
      config.set("command", Json.tree(List.of(command.asString().strip().split(" +", -1))));
    }
    if (!workload.at("/ports/0/containerPort").isMissingNode()) {
      config.set("port", workload.at("/ports/0/containerPort"));
    }
    require(
        workload.path("storage").isArray() || isNothing(workload.path("storage")),
        path + "storage",
        "must be a list of {name, mountPath}");
    for (JsonNode mount : workload.path("storage")) {
      refuseOthers(mount, Set.of("name", "mountPath"), path + "storage[0].");
      require(
          mounted.add(mount.path("name").asString("")),
          path + "storage",
          "is shared with another workload. Give each its own, or use a Compose file");
      config
          .withObjectProperty("volumes")
          .put(mount.path("name").asString(""), mount.path("mountPath").asString(""));
    }
    return config;
  }

  private void access(JsonNode access, String path) {
    require(
        access.path("type").asString("").matches("https?"),
        path + ".type",
        "must be http or https, which Caddy routes");
    refuseOthers(access, ACCESS_KEYS, path + ".");
    require(
        access.path("hostname").isObject() || isNothing(access.path("hostname")),
        path + ".hostname",
        "must be written as {custom: app.example.com}");
    refuseOthers(access.path("hostname"), Set.of("custom", "generated"), path + ".hostname.");
    String target = access.at("/target/workload").asString(access.path("target").asString(""));
    OptionalInt named =
        IntStream.range(0, configs.size())
            .filter(
                i ->
                    configs.size() == 1
                        || spec.path("workloads").path(i).path("name").asString("").equals(target))
            .findFirst();
    require(named.isPresent(), path + ".target", "must name one of the workloads");
    ObjectNode config = configs.get(named.orElseThrow());
    ObjectNode policy =
        policy(access.path("policies"), config.path("name").asString(), path + ".policies");
    require(
        !config.has("access") || config.path("access").equals(policy),
        path + ".policies",
        "differ from those of another entry for this workload. Give them the same");
    config.set("access", policy);
    JsonNode custom = access.at("/hostname/custom");
    if (!custom.isMissingNode()) {
      (custom.isArray() ? custom : List.of(custom))
          .forEach(config.withArrayProperty("hostnames")::add);
    }
  }

  private static ObjectNode policy(JsonNode policies, String application, String path) {
    require(policies.isObject() || isNothing(policies), path, "must be a mapping");
    refuseOthers(policies, Set.of("auth", "ipRules"), path + ".");
    refuseOthers(policies.path("auth"), Set.of("mode", "modes"), path + ".auth.");
    refuseOthers(policies.path("ipRules"), Set.of("allow"), path + ".ipRules.");
    List<String> modes =
        Stream.concat(
                Stream.of(policies.at("/auth/mode")), policies.at("/auth/modes").valueStream())
            .filter(JsonNode::isString)
            .map(JsonNode::asString)
            .toList();
    require(
        isNothing(policies.path("auth"))
            || (!modes.isEmpty()
                && modes.stream()
                    .allMatch(mode -> mode.matches("none|edgible-login|api-key|short-code"))),
        path + ".auth",
        "must have modes among none, edgible-login, api-key and short-code");
    require(
        isNothing(policies.path("ipRules")) || policies.at("/ipRules/allow").isArray(),
        path + ".ipRules",
        "must be written as {allow: [192.168.1.0/24]}");
    ObjectNode access = Json.object().put("allow", "public");
    if (!modes.isEmpty() && !modes.contains("none")) {
      access.put("allow", modes.stream().allMatch("short-code"::equals) ? "password" : "team");
      if (modes.contains("short-code")) {
        access.put("password", application + "-password");
      }
    }
    return isNothing(policies.path("ipRules"))
        ? access
        : access.set("from", policies.at("/ipRules/allow"));
  }

  private static void refuseOthers(JsonNode object, Set<String> known, String path) {
    for (String key : object.propertyNames()) {
      require(known.contains(key), path + key, "is not supported. Remove it");
    }
  }

  private static boolean isNothing(JsonNode value) {
    return value.isMissingNode() || value.isNull() || (value.isContainer() && value.isEmpty());
  }
}
