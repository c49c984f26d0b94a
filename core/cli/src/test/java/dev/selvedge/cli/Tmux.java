package dev.selvedge.cli;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The real program in a real terminal, which says how it exited and then stays open. */
final class Tmux implements AutoCloseable {
  private final Path socket;
  private final UnaryOperator<ProcessBuilder> surround;

  Tmux(Path socket, UnaryOperator<ProcessBuilder> surround, String arguments) {
    Checkout.program("tmux");
    this.socket = socket;
    this.surround = surround;
    String script = "\"$0\" " + arguments + "; echo exit $?; sleep 60";
    run(
        "new-session",
        "-d",
        "-x",
        "100",
        "-y",
        "40",
        "sh",
        "-c",
        script,
        Launcher.script().toString());
  }

  /** Each is a text, or the name of a key. */
  Tmux send(String... keys) {
    run(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
    return this;
  }

  /** Pastes as a terminal does, between marks if the program has asked for them. */
  Tmux paste(String text) {
    run("set-buffer", text);
    run("paste-buffer", "-p");
    return this;
  }

  /** Enters a line once the agent waits for one. */
  Tmux enter(String line) throws InterruptedException {
    awaitPrompt();
    return send(line, "Enter");
  }

  String awaitPrompt() throws InterruptedException {
    return Servers.eventually(this::screen, screen -> screen.strip().matches("(?s).*─\n(\\w+ )?›"));
  }

  String await(String words) throws InterruptedException {
    return Servers.eventually(this::screen, screen -> screen.contains(words));
  }

  String colored() {
    return run("capture-pane", "-p", "-e");
  }

  private String screen() {
    return run("capture-pane", "-p");
  }

  private String run(String... arguments) {
    List<String> words =
        Stream.concat(
                Stream.of("tmux", "-u", "-f", "/dev/null", "-S", socket.toString()),
                Stream.of(arguments))
            .toList();
    return Run.of(surround.apply(new ProcessBuilder(words)), "").success();
  }

  @Override
  public void close() {
    run("kill-server");
  }
}
