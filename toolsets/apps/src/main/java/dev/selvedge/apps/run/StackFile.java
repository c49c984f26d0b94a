package dev.selvedge.apps.run;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.ComposeFields;
import dev.selvedge.apps.code.ContainerEngine;
import dev.selvedge.apps.code.ReleaseFolders;
import dev.selvedge.apps.code.Volumes;
import dev.selvedge.apps.config.EnvFile;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.Applications;
import dev.selvedge.apps.store.Code;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Compose file that a release is run from. */
record StackFile(ToolsetContext context, Application application) {
  private static final int LARGEST_SECRET = 64 << 10;

  /** Also readies the folders and volumes that it names. */
  ObjectNode whole() {
    Code.Stack described = described();
    ReleaseFolders folders = new ReleaseFolders(context, application.location().storage());
    folders.writeOut(requireNonNull(application.release().code()));
    ObjectNode stack = folders.stackOf(described);
    rememberValues(stack);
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
    // podman-compose makes one only with the first container that has it, which may be this.
    ContainerEngine engine = ContainerEngine.require(context);
    for (String kind : List.of("volume", "network")) {
      stack
          .path(kind + "s")
          .valueStream()
          .filter(
              resource -> engine.ask(kind, "inspect", resource.path("name").asString()).isPresent())
          .forEach(resource -> ((ObjectNode) resource).retain("name").put("external", true));
    }
  }

  /** Notes whatever a service could print, so that its logs can hide the secrets among them. */
  private void rememberValues(ObjectNode stack) {
    List<Map<String, String>> all = new ArrayList<>();
    Optional.ofNullable(requireNonNull(application.release().code()).origin())
        .ifPresent(folder -> all.add(EnvFile.read(Path.of(folder, ".env"))));
    for (JsonNode service : stack.path("services")) {
      all.add(ComposeFields.pairs(service.path("environment")));
      service.path("env_file").forEach(file -> all.add(EnvFile.read(Path.of(file.asString()))));
    }
    stack
        .path("secrets")
        .valueStream()
        .map(secret -> Path.of(secret.path("file").asString("")))
        .filter(
            file ->
                Files.isRegularFile(file)
                    && Files.isReadable(file)
                    && file.toFile().length() <= LARGEST_SECRET)
        .forEach(file -> all.add(Map.of("SECRET", textOf(file))));
    all.forEach(values -> new Applications(context).rememberValues(application.id(), values));
  }

  private static String textOf(Path file) {
    try {
      return Texts.decode(Files.readAllBytes(file)).strip();
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  private Code.Stack described() {
    return requireNonNull(requireNonNull(application.release().code()).stack());
  }
}
