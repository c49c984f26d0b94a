package dev.selvedge.apps.tools;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.apps.run.SupervisorControl;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.io.file.AtomicFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Running, installing and shutting down the supervisor. */
public final class SupervisorTools {
  private static final String LABEL = "selvedge-apps";

  record Start(@Doc("Undo an earlier shutdown first") boolean resume) {}

  record Ended(@Doc("False if another supervisor already had the home") boolean supervised) {}

  record Stopped(@Doc("How many workloads were running") int stopped) {}

  record Installed(
      @Doc("The file that was written") String file,
      @Doc("The command that turns the service on") String enable) {}

  private final ToolsetContext context;
  private final SupervisorControl supervision;

  public SupervisorTools(ToolsetContext context, SupervisorControl supervision) {
    this.context = context;
    this.supervision = supervision;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare(
                "supervise_applications",
                Start.class,
                Ended.class,
                "supervise",
                "Run the supervisor in the foreground. It is otherwise started on demand.")
            .traits(Trait.UNRECORDED)
            .text(
                ended ->
                    ended.supervised()
                        ? "The supervisor has ended."
                        : "Another supervisor is already running.")
            .handler(
                (input, call) -> {
                  if (input.resume()) {
                    supervision.resume();
                  }
                  return new Ended(supervision.supervise(call.progress()));
                }),
        declare(
                "shut_down_applications",
                Tool.NoInput.class,
                Stopped.class,
                "shutdown",
                "Stop the local workloads and the supervisor, until the next change or redeploy.")
            .text(
                result ->
                    "Stopped the supervisor and " + Units.count(result.stopped(), "workload") + ".")
            .handler((_, call) -> new Stopped(supervision.shutDown(call.progress()))),
        declare(
                "install_supervisor",
                Tool.NoInput.class,
                Installed.class,
                "service",
                "Write a user service that starts the supervisor when you log in.")
            .view(
                result ->
                    new View().line("Wrote " + result.file()).hint("Turn it on", result.enable()))
            .handler((_, _) -> install()));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, String word, String summary) {
    return Tool.named(name, input, output)
        .description(summary)
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command("app " + word, summary, "app " + word);
  }

  /** Both forms leave the workloads alone when the supervisor stops, so that it can adopt them. */
  private Installed install() {
    if (supervision.command().isEmpty()) {
      throw new ToolError(
          ErrorCode.USAGE, "A service needs the launcher's path. Run this through ./selvedge.");
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                "/usr/bin/env",
                "PATH=" + context.environment().variable("PATH").orElse("/usr/bin:/bin")));
    supervision.variables().forEach((name, value) -> command.add(name + "=" + value));
    command.addAll(supervision.command());
    command.add("--resume");
    String name = LABEL + "-" + Sha256.of(context.folder().toString()).substring(0, 6);
    if (System.getProperty("os.name").startsWith("Mac")) {
      Path file = context.environment().resolve("~/Library/LaunchAgents/" + name + ".plist");
      AtomicFile.write(
          file,
          "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
              + "<plist version=\"1.0\"><dict><key>Label</key><string>"
              + name
              + "</string><key>ProgramArguments</key>"
              + Html.tag("array", command.stream().map(word -> Html.tag("string", word)))
              + "<key>RunAtLoad</key><true/><key>AbandonProcessGroup</key><true/><key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict></dict></plist>\n");
      return new Installed(
          file.toString(), "launchctl load -w " + ShellQuoting.quote(file.toString()));
    }
    Path file =
        context
            .environment()
            .resolve(context.environment().variable("XDG_CONFIG_HOME").orElse("~/.config"))
            .resolve("systemd/user/" + name + ".service");
    AtomicFile.write(
        file,
        """
        [Unit]
        Description=Selvedge's application supervisor

        [Service]
        ExecStart=%s
        Restart=on-failure
        KillMode=process

        [Install]
        WantedBy=default.target
        """
            .formatted(
                command.stream()
                    .map(word -> Json.compact(word).replace("%", "%%").replace("$", "$$"))
                    .collect(joining(" "))));
    return new Installed(file.toString(), "systemctl --user enable --now " + name);
  }
}
