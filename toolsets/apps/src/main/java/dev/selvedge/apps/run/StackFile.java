package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ComposeFields;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.formats.json.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** The Compose file that a release is run from. */
record StackFile(ToolsetContext context, Application application) {
  /** Also readies the folders and volumes that it names. */
  ObjectNode whole() {
    Code.Stack described = described();
    ReleaseFolders folders = new ReleaseFolders(context, application.location().storage());
    folders.writeOut(requireNonNull(application.release().code()));
    ObjectNode stack = folders.stackOf(described);
    Applications applications = new Applications(context);
    stack
        .path("services")
        .forEach(
            service ->
                applications.rememberValues(
                    application.id(), ComposeFields.pairs(service.path("environment"))));
    stack
        .path("volumes")
        .forEachEntry(
            (name, volume) -> {
              if (!volume.path("external").asBoolean(false)) {
                new Volumes(context)
                    .prepare(
                        ContainerEngine.require(context),
                        application.location().storage(),
                        name,
                        volume.path("name").asString());
              }
            });
    if (described.service() != null && described.port() != null) {
      ObjectNode service = (ObjectNode) stack.path("services").path(described.service());
      if (!service.has("network_mode")) {
        ComposeFields.publish(
            service, described.port(), !application.config().whoMayEnter().isOpen());
      }
      // A label that differs is what makes Compose start this service anew, and no other.
      Map<String, String> labels = ComposeFields.pairs(service.path("labels"));
      labels.put("dev.selvedge.launch", String.valueOf(application.release().launch()));
      service.set("labels", Json.tree(labels));
    }
    return stack;
  }

  /**
   * Leaves only the routed service, under another name, at a spare port, and with what the stack
   * has made.
   */
  void reduceToStandIn(ObjectNode stack, String suffix) {
    Code.Stack routed = described();
    ObjectNode service =
        ((ObjectNode) stack.path("services").path(routed.service())).put("restart", "no");
    service.remove(List.of("container_name", "depends_on", "links", "ports", "scale", "deploy"));
    service.putArray("ports").add("127.0.0.1::" + routed.port());
    if (service.path("networks").isObject()) {
      service.set("networks", Json.tree(List.copyOf(service.path("networks").propertyNames())));
    }
    stack.putObject("services").set(routed.service() + suffix, service);
    for (String kind : List.of("volumes", "networks")) {
      stack
          .path(kind)
          .forEach(resource -> ((ObjectNode) resource).retain("name").put("external", true));
    }
  }

  private Code.Stack described() {
    return requireNonNull(requireNonNull(application.release().code()).stack());
  }
}
