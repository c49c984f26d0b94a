package dev.selvedge.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.workspace.shell.Sandbox;
import dev.selvedge.workspace.shell.Sandboxes;
import dev.selvedge.workspace.web.WebToolset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Assumptions;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A user's home with a project in it, and an agent's conversation there. */
final class Desk implements AutoCloseable {
  final Path home;
  final Path project;
  final List<String> questions = new CopyOnWriteArrayList<>();
  Environment environment;
  Core core;
  String connection = "talk";
  Progress progress = Progress.NONE;
  UserPrompter person = UserPrompter.ABSENT;

  Desk(Path folder) throws IOException {
    home = folder.toRealPath();
    project = Files.createDirectories(home.resolve("project"));
    environment =
        new Environment(
            Map.of("HOME", home.toString(), "PATH", System.getenv("PATH")),
            project,
            Clock.systemUTC());
    core = start();
  }

  Core start() {
    return Core.start(
        environment,
        new NamedToolset("workspace", WorkspaceToolset::new),
        new NamedToolset("web", WebToolset::new));
  }

  void restart() {
    core.close();
    core = start();
  }

  void set(String variable, String value) {
    environment = environment.with(variable, value);
    restart();
  }

  /** Whether commands are confined here. Some containers let bubblewrap create no namespaces. */
  boolean hasSandbox() {
    Checkout.program("bwrap");
    return !(new Sandboxes(environment).forFolder(project) instanceof Sandbox.Missing);
  }

  void needSandbox() {
    if (!hasSandbox()) {
      System.err.println("NOTICE: a test is skipped because bubblewrap cannot work here");
      Assumptions.abort("bubblewrap cannot work here");
    }
  }

  /** Takes the road of asking first where there is no sandbox. */
  void letCommandsRun() {
    if (!hasSandbox()) {
      personSays(true);
    }
  }

  void personSays(boolean yes) {
    person =
        new UserPrompter() {
          @Override
          public boolean canBeAsked() {
            return true;
          }

          @Override
          public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
            questions.add(message);
            return Optional.of(Json.object().put("confirm", yes));
          }
        };
  }

  Result model(String tool, Object... arguments) {
    return call(Surface.AGENT, tool, arguments);
  }

  String text(String tool, Object... arguments) {
    return model(tool, arguments).orThrow().text();
  }

  String refusal(String tool, Object... arguments) {
    Result result = model(tool, arguments);
    assertThat(result).as(result.text()).isInstanceOf(Result.Failure.class);
    return result.text();
  }

  JsonNode owner(String tool, Object... arguments) {
    return call(Surface.CLI, tool, arguments).orThrow().structured();
  }

  List<String> offered() {
    return core
        .dispatcher()
        .registry()
        .offeredTo(
            Caller.localModel(Surface.AGENT, Role.OPERATOR, false, List.of("workspace", "web")))
        .stream()
        .map(listing -> listing.tool().name())
        .toList();
  }

  String run(String command) {
    return text("terminal", "command", command);
  }

  Path write(String path, String text) throws IOException {
    Path file = project.resolve(path).normalize();
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private Result call(Surface surface, String tool, Object... arguments) {
    ObjectNode input = Json.object();
    for (int i = 0; i < arguments.length; i += 2) {
      input.set((String) arguments[i], Json.tree(arguments[i + 1]));
    }
    Role role = surface.isModel() ? Role.OPERATOR : Role.ADMIN;
    return core.dispatcher()
        .call(
            new Caller(Caller.OWNER, role, surface, connection, true, false, List.of()),
            tool,
            input,
            progress,
            person);
  }

  @Override
  public void close() {
    core.close();
  }
}
