package dev.selvedge.apps.run;

import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.apps.code.Programs;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * The Caddy that the supervisor runs where the user has none. Like a workload, it outlives the
 * supervisor.
 */
public final class ManagedCaddy {
  public static final Setting<String> LISTEN =
      new Setting<>(
          "apps.caddy_listen",
          String.class,
          "127.0.0.1:8880",
          "Where a Caddy that Selvedge runs listens; :443 is the whole network, with certificates");

  private static final Duration TIME_TO_START = Duration.ofSeconds(15);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(3);

  record State(int adminPort, String listen) {}

  private final ToolsetContext context;
  private Instant lastFailure = Instant.EPOCH;

  ManagedCaddy(ToolsetContext context) {
    this.context = context;
  }

  boolean isInstalled() {
    return Programs.locate("caddy", context.environment()).isPresent() || state().isPresent();
  }

  Optional<String> adminUrl() {
    return state().map(state -> "http://127.0.0.1:" + state.adminPort());
  }

  String whereToFind(String hostname) {
    String listen = context.setting(LISTEN);
    String port = listen.substring(listen.lastIndexOf(':'));
    return "Caddy serves it at "
        + (isSecure(listen) ? "https://" + hostname : "http://" + hostname + port)
        + (listen.startsWith("127.")
            ? ", on this machine alone. `selvedge config set apps.caddy_listen :443` opens it to"
                + " the network."
            : ".");
  }

  void ensureRunning() {
    String listen = context.setting(LISTEN);
    if (state().filter(state -> answers(state) && state.listen().equals(listen)).isPresent()) {
      return;
    }
    if (!listen.matches("[\\w.:\\[\\]-]*:\\d{1,5}")) {
      throw ToolError.invalid(
          "apps.caddy_listen must be an address such as :443 or 127.0.0.1:8880.");
    }
    if (Elapsed.isUnder(BETWEEN_TRIES, lastFailure, Elapsed.steadyNow())) {
      throw failure();
    }
    stop();
    State state = new State(Ports.free(), listen);
    try {
      Process process = start(state);
      Instant begun = Elapsed.steadyNow();
      while (!isServing(state)) {
        if (!process.isAlive() || !Elapsed.isUnder(TIME_TO_START, begun, Elapsed.steadyNow())) {
          process.destroy();
          lastFailure = Elapsed.steadyNow();
          throw failure();
        }
        Progress.NONE.pause("", Duration.ofMillis(50));
      }
    } catch (IOException e) {
      throw ToolError.io("start Caddy", e);
    }
  }

  private Process start(State state) throws IOException {
    Path program =
        Programs.locate("caddy", context.environment())
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "caddy is no longer on the PATH. Install it, or set apps.caddy_url."));
    ObjectNode config = Json.object();
    config
        .putObject("admin")
        .put("listen", "127.0.0.1:" + state.adminPort())
        .putObject("config")
        .put("persist", false);
    config.putObject("logging").putObject("logs").putObject("default").put("level", "WARN");
    ObjectNode apps = config.putObject("apps");
    apps.putObject("pki")
        .putObject("certificate_authorities")
        .putObject("local")
        .put("install_trust", false);
    ObjectNode server = apps.putObject("http").putObject("servers").putObject("apps");
    server.putArray("listen").add(state.listen());
    server.putObject("automatic_https").put("disable", !isSecure(state.listen()));
    server
        .putArray("routes")
        .addObject()
        .putArray("handle")
        .addObject()
        .put("handler", "static_response")
        .put("status_code", 404)
        .put("body", "No application has this hostname.\n");
    Path folder = Folders.createPrivate(folder());
    AtomicFile.write(folder.resolve("caddy.json"), Json.compact(config));
    AtomicFile.write(folder.resolve("state.json"), Json.compact(state));
    Folders.delete(folder.resolve("caddy.log"));
    return Subprocess.of(
            DetachedProcesses.shell(
                "exec \"$@\" </dev/null",
                List.of(program.toString(), "run", "--config", "caddy.json")))
        .in(folder)
        .variables(
            Map.of(
                "HOME",
                folder.toString(),
                "XDG_DATA_HOME",
                folder.resolve("data").toString(),
                "XDG_CONFIG_HOME",
                folder.toString()))
        .logTo(folder.resolve("caddy.log"))
        .start();
  }

  void stop() {
    state()
        .filter(ManagedCaddy::answers)
        .ifPresent(
            state -> {
              try {
                admin(state).send("POST", "/stop", null);
              } catch (ToolError _) {
                // It may end before it has answered.
              }
            });
    Folders.delete(folder().resolve("state.json"));
  }

  private ToolError failure() {
    Path log = folder().resolve("caddy.log");
    String last =
        Files.exists(log) ? Texts.read(log, 1 << 20).lines().reduce("", (_, line) -> line) : "";
    return ToolError.conflict(
        "Caddy did not start: "
            + Texts.shorten(last, 300)
            + " Check apps.caddy_listen; a port under 1024 needs privileges.");
  }

  private static boolean isServing(State state) {
    try {
      return answers(state) && admin(state).json("GET", "/config/", null).has("apps");
    } catch (ToolError _) {
      return false;
    }
  }

  private static boolean answers(State state) {
    return HealthCheck.accepts("127.0.0.1:" + state.adminPort());
  }

  private static boolean isSecure(String listen) {
    return listen.endsWith(":443");
  }

  private static AdminApiClient admin(State state) {
    return new AdminApiClient("Caddy", "http://127.0.0.1:" + state.adminPort(), Map.of());
  }

  private Optional<State> state() {
    return Optional.of(folder().resolve("state.json"))
        .filter(Files::exists)
        .map(file -> Json.read(Texts.read(file, 1 << 10), State.class));
  }

  private Path folder() {
    return context.folder().resolve("caddy");
  }
}
