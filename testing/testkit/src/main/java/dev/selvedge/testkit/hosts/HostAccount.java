package dev.selvedge.testkit.hosts;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.hosts.NetworkNamespace.Request;
import dev.selvedge.testkit.hosts.NetworkNamespace.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A new user's account, with the four hosts on its PATH and never started. Its programs get an
 * empty environment and a network with loopback alone.
 */
public final class HostAccount implements AutoCloseable {
  private static final String TURN_SECONDS = "240";

  private final Path folder;
  private final NetworkNamespace network;
  private final List<String> outsideAddresses = new CopyOnWriteArrayList<>();
  private volatile @Nullable ScriptedModel model;

  /** Skips the test, outside CI, where the hosts are not installed. */
  public HostAccount(Path folder) {
    this.folder = folder;
    try {
      Files.createDirectories(project());
      Files.createDirectories(folder.resolve("tmp"));
      Path programs = Files.createDirectories(programs());
      for (RealHost host : RealHost.values()) {
        if (!Files.exists(programs.resolve(host.id()))) {
          putOnPath(host.id(), "", host.program());
        }
      }
      putOnPath("node", "", Checkout.program("node"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    network = new NetworkNamespace(this::answer);
  }

  public Path userHome() {
    return folder.resolve("home");
  }

  /** The working folder. */
  public Path project() {
    return userHome().resolve("project");
  }

  private Path programs() {
    return folder.resolve("bin");
  }

  /** Adds a command that runs {@code before} in a shell, and then the program. */
  public Path putOnPath(String name, String before, Path program) throws IOException {
    Path script = programs().resolve(name);
    Files.writeString(script, "#!/bin/sh\n" + before + "\nexec '" + program + "' \"$@\"\n");
    return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  public ProcessBuilder selvedge(String... arguments) {
    List<String> words = new ArrayList<>(List.of(Launcher.script().toString()));
    words.addAll(List.of(arguments));
    return command(words);
  }

  /** Runs Selvedge, insists that it succeeds, and returns its output. */
  public String run(String... arguments) {
    return Run.of(selvedge(arguments), "").success();
  }

  /** Runs one turn. {@code script} is given the tool results so far. */
  public HostTurn turn(RealHost host, String prompt, Function<List<String>, ModelAction> script) {
    List<String> words = new ArrayList<>(List.of("timeout", "--signal=KILL", TURN_SECONDS));
    words.addAll(host.command(network.url(), prompt));
    ProcessBuilder program = command(words);
    program.environment().putAll(host.variables(network.url()));
    host.prepare(userHome());
    return take(program, new ScriptedModel(host.dialect(), host::callFor, script));
  }

  /**
   * The same for Selvedge's own agent, as users run it. The script may read files and run commands.
   */
  public HostTurn ownTurn(String prompt, Function<List<String>, ModelAction> script) {
    return take(
        ownAgent("-p", prompt),
        new ScriptedModel(
            ModelDialect.CHAT_COMPLETIONS, (action, _) -> ownCallFor(action), script));
  }

  /** {@code selvedge agent} on the scripted model. */
  public ProcessBuilder ownAgent(String... arguments) {
    ProcessBuilder program = selvedge("agent", "--model", "openai/scripted");
    program.command().addAll(List.of(arguments));
    program
        .environment()
        .putAll(Map.of("OPENAI_BASE_URL", network.url() + "/v1", "OPENAI_API_KEY", "unused"));
    Launcher.tuneAsForUsers(program);
    return program;
  }

  /** A host's terminal UI, past the questions of its first start. */
  public ProcessBuilder interactive(RealHost host) throws IOException {
    host.skipFirstQuestions(userHome(), project());
    ProcessBuilder program = command(host.interactiveCommand(network.url()));
    program.environment().putAll(host.variables(network.url()));
    return program;
  }

  private static Optional<ModelDialect.HostCall> ownCallFor(ModelAction action) {
    BiFunction<String, Object, Optional<ModelDialect.HostCall>> call =
        (tool, arguments) ->
            Optional.of(
                new ModelDialect.HostCall("", tool, JsonMapper.shared().valueToTree(arguments)));
    return switch (action) {
      case ModelAction.Stop _ -> Optional.empty();
      case ModelAction.Call(String tool, Map<String, Object> arguments) ->
          call.apply(tool, arguments);
      case ModelAction.Shell(String command) -> call.apply("terminal", Map.of("command", command));
      case ModelAction.Read(String path) -> call.apply("read_file", Map.of("path", path));
    };
  }

  private HostTurn take(ProcessBuilder program, ScriptedModel scripted) {
    model = scripted;
    Run run = Run.of(program, "");
    run.success();
    if (!outsideAddresses.isEmpty()) {
      throw new AssertionError(
          program.command() + " asked for " + outsideAddresses + "; turn that off");
    }
    return scripted.turn(run);
  }

  public ProcessBuilder command(List<String> words) {
    ProcessBuilder program = network.command(project(), words);
    Map<String, String> variables = program.environment();
    variables.put("HOME", userHome().toString());
    variables.put("TMPDIR", folder.resolve("tmp").toString());
    variables.put("PATH", programs() + ":/usr/bin:/bin");
    variables.put("LANG", "C.UTF-8");
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("SELVEDGE_AOT", "off");
    variables.put("SELVEDGE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    variables.put("HTTP_PROXY", network.url());
    variables.put("HTTPS_PROXY", network.url());
    variables.put("NO_PROXY", "127.0.0.1,localhost");
    return program;
  }

  private Response answer(Request request) {
    ScriptedModel current = model;
    if (!request.target().startsWith("/")) {
      outsideAddresses.add(request.target());
    } else if (current != null) {
      return current.answer(request);
    }
    return new Response(403, "text/plain", "");
  }

  @Override
  public void close() {
    network.close();
  }
}
