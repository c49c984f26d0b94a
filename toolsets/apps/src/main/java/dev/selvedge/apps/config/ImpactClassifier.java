package dev.selvedge.apps.config;

import dev.selvedge.api.Role;
import dev.selvedge.apps.config.AppConfigChange.Impact;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Classifies the differences between two documents, the same way for every runtime. */
public final class ImpactClassifier {
  /** Fields that decide what is executed. Changing one is running code on the device. */
  private static final Set<String> EXECUTED =
      Set.of(
          "command",
          "image",
          "working_dir",
          "env",
          "secrets",
          "compose",
          "service",
          "static_folder",
          "source",
          "build",
          "volumes");

  /** The path of the change that a release makes to the code that it holds. */
  public static final String CODE = "code";

  private static final Set<String> ALSO_RESTART = Set.of("port", "resources", CODE);

  private ImpactClassifier() {}

  /**
   * Lists the changes, with environment values hidden.
   *
   * @param named variables that the caller set. Each counts as changed whatever its value, or a
   *     preview would be a way to test guesses at it.
   */
  public static List<AppConfigChange> between(
      AppConfig before, AppConfig after, Collection<String> named) {
    ObjectNode old = before.tree();
    ObjectNode now = after.tree();
    List<AppConfigChange> changes = new ArrayList<>();
    for (Field field : Field.of(AppConfig.class)) {
      String name = field.name();
      Impact impact = impactOf(name, before, after);
      Role role =
          EXECUTED.contains(name)
                  || name.equals("devices")
                  || (name.equals("access") && impact == Impact.DISRUPTIVE)
              ? Role.ADMIN
              : Role.OPERATOR;
      if (!old.path(name).isObject() && !now.path(name).isObject()) {
        if (!old.path(name).equals(now.path(name))
            && !(name.equals("runtime") && before.runsOn() == after.runsOn())) {
          changes.add(new AppConfigChange(name, impact, role, old.get(name), now.get(name)));
        }
        continue;
      }
      boolean hidden = name.equals("env");
      Stream.concat(
              old.path(name).propertyNames().stream(), now.path(name).propertyNames().stream())
          .distinct()
          .filter(
              key ->
                  !old.path(name).path(key).equals(now.path(name).path(key))
                      || (hidden && named.contains(key)))
          .filter(
              key ->
                  Stream.of(old, now)
                      .map(tree -> tree.path(name).path(key))
                      .anyMatch(value -> value.isValueNode() || !value.isEmpty()))
          .forEach(
              key ->
                  changes.add(
                      new AppConfigChange(
                          name + "." + key,
                          impact,
                          role,
                          shown(old.path(name).get(key), hidden),
                          shown(now.path(name).get(key), hidden))));
    }
    return changes;
  }

  /** The hostnames that anyone can reach after a change, and could not before. */
  public static List<String> madePublic(@Nullable AppConfig before, AppConfig after) {
    return after.hostnames().stream()
        .filter(
            hostname ->
                after.whoMayEnter().isOpen()
                    && (before == null
                        || !before.whoMayEnter().isOpen()
                        || !before.hostnames().contains(hostname)))
        .toList();
  }

  /**
   * Whether the code is to be taken anew. Compose reads its variables, and its routed service is
   * chosen, as it is taken.
   */
  public static boolean needNewCode(List<AppConfigChange> changes, AppConfig after) {
    return changes.stream()
        .map(change -> change.path().replaceFirst("\\..*", ""))
        .anyMatch(
            field ->
                field.matches("image|compose|service|static_folder|source|build|volumes")
                    || (after.compose() != null
                        && field.matches("env|secrets|port|hostnames|health")));
  }

  public static boolean needNewProcesses(List<AppConfigChange> changes) {
    return changes.stream()
        .map(change -> change.path().replaceFirst("\\..*", ""))
        .anyMatch(field -> EXECUTED.contains(field) || ALSO_RESTART.contains(field));
  }

  /** Every field is asked about in every comparison, so one with no row here fails at once. */
  private static Impact impactOf(String field, AppConfig before, AppConfig after) {
    return switch (field) {
      case "description", "tags", "health", "restart", "stop_timeout", "overlap" -> Impact.LIVE;
      case "replicas" -> after.copies() == 0 ? Impact.DISRUPTIVE : Impact.LIVE;
      case "hostnames" ->
          after.hostnames().containsAll(before.hostnames())
                  && (!after.whoMayEnter().isOpen()
                      || before.hostnames().containsAll(after.hostnames()))
              ? Impact.LIVE
              : Impact.DISRUPTIVE;
      case "access" ->
          after.whoMayEnter().admitsMoreThan(before.whoMayEnter())
              ? Impact.DISRUPTIVE
              : Impact.LIVE;
      case "volumes" ->
          after.volumes().entrySet().containsAll(before.volumes().entrySet())
              ? Impact.RESTART
              : Impact.DISRUPTIVE;
      case "compose", "service", "static_folder", "source", "build" -> Impact.RESTART;
      case "command", "image", "working_dir", "env", "secrets", "port", "resources" ->
          Impact.RESTART;
      case "name", "devices" -> Impact.DISRUPTIVE;
      case "runtime" -> Impact.FIXED;
      default -> throw new IllegalStateException("The field " + field + " has no impact");
    };
  }

  private static @Nullable JsonNode shown(@Nullable JsonNode value, boolean hidden) {
    return value != null && hidden ? Json.tree(AppConfig.HIDDEN) : value;
  }
}
