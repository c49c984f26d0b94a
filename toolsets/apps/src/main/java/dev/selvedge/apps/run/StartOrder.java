package dev.selvedge.apps.run;

import dev.selvedge.api.ToolError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** What the conditions under {@code depends_on} ask of a stack's services. */
record StartOrder(JsonNode services) {
  /** Those that must end well before another starts, such as a migration. */
  Set<String> jobs() {
    return awaitedAs("service_completed_successfully");
  }

  Set<String> awaitedHealthy() {
    return awaitedAs("service_healthy");
  }

  boolean hasConditions() {
    return !jobs().isEmpty() || !awaitedHealthy().isEmpty();
  }

  /** Each stage depends only on those before it. */
  List<List<String>> stages() {
    List<List<String>> stages = new ArrayList<>();
    Set<String> left = new HashSet<>(services.propertyNames());
    while (!left.isEmpty()) {
      List<String> ready =
          left.stream()
              .filter(
                  name ->
                      services.path(name).path("depends_on").propertyNames().stream()
                          .noneMatch(left::contains))
              .sorted()
              .toList();
      if (ready.isEmpty()) {
        throw ToolError.conflict(
            "The services "
                + String.join(", ", left)
                + " wait for each other. Correct depends_on.");
      }
      stages.add(ready);
      ready.forEach(left::remove);
    }
    return stages;
  }

  private Set<String> awaitedAs(String condition) {
    return services
        .valueStream()
        .flatMap(service -> service.path("depends_on").propertyStream())
        .filter(
            dependency -> dependency.getValue().path("condition").asString("").equals(condition))
        .map(dependency -> dependency.getKey())
        .collect(Collectors.toSet());
  }
}
