package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A home with the plugins toolset, and a stand-in for the agent's session search. */
final class TestHome implements AutoCloseable {
  static final Scene SCENE = new Scene("s1", "some/model", "cli");

  record Query(String query, int limit) {}

  private static final Lazy<String> PYTHON_FOLDER =
      new Lazy<>(
          () ->
              Run.of(
                      new ProcessBuilder(
                          Checkout.program("python3").toString(),
                          "-c",
                          "import os, sys; print(os.path.dirname(sys.executable))"),
                      "")
                  .success()
                  .strip());

  final Path folder;
  final Core core;

  TestHome(Path folder, String... variables) {
    this(folder, new ManualClock(), variables);
  }

  TestHome(Path folder, ManualClock clock, String... variables) {
    this.folder = folder;
    Environment environment =
        new Environment(
                Environment.isolatedIn(folder).variables(),
                Folders.createPrivate(folder.resolve("project")),
                clock)
            .with("PATH", PYTHON_FOLDER.get() + ":" + System.getenv("PATH"));
    for (int i = 0; i < variables.length; i += 2) {
      environment = environment.with(variables[i], variables[i + 1]);
    }
    Toolset sessions =
        () ->
            List.of(
                Tool.named("session_search", Query.class, Query.class)
                    .description("Echoes.")
                    .effect(Effect.READ)
                    .role(Role.READER)
                    .handler((query, _) -> query));
    core =
        Core.start(
            environment,
            new NamedToolset("plugins", PluginsToolset::new),
            new NamedToolset("sessions", _ -> sessions));
  }

  static Path example(String name) {
    return Checkout.root().resolve("examples/plugins").resolve(name);
  }

  /** Writes files, given as a path and a text in turn, into a folder of the user's. */
  Path write(String place, String... files) {
    for (int i = 0; i < files.length; i += 2) {
      AtomicFile.write(folder.resolve(place).resolve(files[i]), files[i + 1]);
    }
    return folder.resolve(place);
  }

  Path hermes(String place, String code) {
    return write(
        place, "plugin.yaml", "name: " + RelativePaths.lastPart(place), "__init__.py", code);
  }

  static String skill(String name, String body) {
    return "---\nname: " + name + "\ndescription: A skill.\n---\n" + body;
  }

  Path installed(String name) {
    return core.home().folder().resolve("plugins").resolve(name);
  }

  JsonNode install(Object source) {
    return call("install_plugin", "source", source.toString());
  }

  JsonNode call(String tool, Object... pairs) {
    return as(Caller.owner(), tool, pairs).orThrow().structured();
  }

  Result attempt(String tool, Object... pairs) {
    return as(Caller.owner(), tool, pairs);
  }

  /** The code and message of a call that must fail. */
  String failure(String tool, Object... pairs) {
    Result result = attempt(tool, pairs);
    assertThat(result).isInstanceOf(Result.Failure.class);
    return ((Result.Failure) result).code() + ": " + result.text();
  }

  static Caller model(Scene scene) {
    return new Caller(
        Caller.OWNER, Role.OPERATOR, Surface.AGENT, scene.sessionId(), true, false, List.of());
  }

  Result as(Caller caller, String tool, Object... pairs) {
    ObjectNode arguments = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      arguments.set((String) pairs[i], Json.tree(pairs[i + 1]));
    }
    Result result = core.dispatcher().call(caller, tool, arguments);
    if (result instanceof Result.Success success) {
      assertThat(success.view().get().blocks()).isNotEmpty();
    }
    return result;
  }

  List<String> offered() {
    return core.dispatcher().registry().offeredTo(model(SCENE)).stream()
        .filter(listing -> listing.toolset().equals("plugins"))
        .map(listing -> listing.tool().name())
        .toList();
  }

  String state(String name) {
    return call("get_plugin", "name", name).path("state").asString();
  }

  AgentHook hook() {
    return core.dispatcher().registry().toolsets().get("plugins").hooks().getFirst();
  }

  @Override
  public void close() {
    core.close();
  }
}
