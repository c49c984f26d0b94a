package dev.selvedge.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The apps toolset on a throwaway home, with its supervisor on a thread of the test's. */
final class TestApps implements AutoCloseable {
  final Caller model = Caller.localModel(Surface.MCP, Role.OPERATOR, true, List.of());
  final Core core;
  private Thread supervisor;

  TestApps(Environment environment) {
    core = Core.start(environment, new NamedToolset("apps", AppsToolset::new));
  }

  /** Takes JSON with apostrophes for quotes. */
  static ObjectNode json(String text) {
    return (ObjectNode) Json.parse(text.replace('\'', '"'), "The test's JSON");
  }

  void supervise() {
    supervisor =
        Thread.startVirtualThread(
            () ->
                core.dispatcher()
                    .call(Caller.owner(), "supervise_applications", json("{'resume': true}"))
                    .orThrow());
  }

  JsonNode create(String fields) {
    return call(
        "create_application",
        Json.object()
            .put(
                "document",
                Json.compact(
                    json(fields)
                        .set(
                            "command",
                            json(fields).has("command")
                                ? json(fields).get("command")
                                : Json.tree(Servers.GREETER)))));
  }

  JsonNode call(String tool, JsonNode input) {
    return core.dispatcher().call(Caller.owner(), tool, input).orThrow().structured();
  }

  Result.Success attempt(String tool, JsonNode input) {
    return core.dispatcher().call(Caller.owner(), tool, input).orThrow();
  }

  /** Applies a document as if it were app.yaml in that folder, and waits for the outcome. */
  Result.Success apply(Path folder, String document) throws IOException {
    Files.writeString(folder.resolve("app.yaml"), document);
    return attempt(
        "replace_application",
        Json.object()
            .put("document", document)
            .put("source", "app.yaml")
            .put("folder", folder.toString())
            .put("confirm", true));
  }

  JsonNode call(String tool, String input) {
    return call(tool, json(input));
  }

  /** Previews a patch to "web", and applies it at the previewed version. */
  Result change(Caller caller, String patch, boolean confirm) {
    ObjectNode input = json("{'application': 'web', 'patch': " + patch + "}");
    Result preview = core.dispatcher().call(caller, "preview_application_change", input);
    return preview instanceof Result.Failure
        ? preview
        : core.dispatcher()
            .call(
                caller,
                "apply_application_change",
                input.put("confirm", confirm).set("version", preview.structured().path("version")));
  }

  JsonNode status(String name, String state) throws InterruptedException {
    return Servers.eventually(
        () -> call("get_application_status", "{'application': '" + name + "'}"),
        status -> status.path("state").asString().equals(state));
  }

  @Override
  public void close() {
    call("shut_down_applications", "{}");
    Optional.ofNullable(supervisor)
        .ifPresent(thread -> assertThat(catchThrowable(thread::join)).isNull());
    core.close();
  }
}
