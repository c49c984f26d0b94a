package dev.selvedge.bench.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.hosts.HostAccount;
import dev.selvedge.testkit.hosts.HostTurn;
import dev.selvedge.testkit.hosts.ModelAction;
import dev.selvedge.testkit.hosts.RealHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The agent beside Claude Code, Codex and opencode, taking turns in one run with one scripted
 * model.
 */
public final class AgentPeersBench {
  public static final Suite SUITE =
      new Suite(
          "agent-peers",
          "the prompt, a 20-step turn and the first request, beside three other agents",
          false,
          AgentPeersBench::run);

  private static final int STEPS = 20;
  private static final int RUNS = 7;
  private static final Duration LONGEST_START = Duration.ofMinutes(1);

  /**
   * {@code host} is null for Selvedge, and {@code prompt} is what its screen shows once it takes a
   * message.
   */
  private record Contender(
      String name,
      @Nullable RealHost host,
      String prompt,
      Timings toPrompt,
      Timings turn,
      Timings steps,
      AtomicInteger firstRequest) {
    Contender(String name, @Nullable RealHost host, String prompt) {
      this(name, host, prompt, new Timings(), new Timings(), new Timings(), new AtomicInteger());
    }
  }

  private AgentPeersBench() {}

  private static void run(BenchContext bench) throws Exception {
    List<Contender> all =
        List.of(
            new Contender("Selvedge", null, "›"),
            new Contender("Claude Code", RealHost.CLAUDE, "❯"),
            new Contender("Codex", RealHost.CODEX_CODE_MODE, "›"),
            new Contender("opencode", RealHost.OPENCODE, "Ask anything"));
    // Outside the checkout, whose instructions and settings the agents would otherwise read.
    Path folder = Files.createTempDirectory("bench");
    Timings loaded = new Timings();
    try (HostAccount account = new HostAccount(folder)) {
      GitRepository project = new GitRepository(account.project());
      for (int step = 0; step < STEPS; step++) {
        project.write(
            "notes" + step + ".txt", ("A line of notes, number " + step + ".\n").repeat(25));
      }
      project.commit();

      for (int run = 0; run <= RUNS; run++) {
        for (Contender contender : all) {
          Contender counted =
              run > 0 ? contender : new Contender("", contender.host(), contender.prompt());
          counted
              .toPrompt()
              .add(
                  untilPrompt(
                      contender.host() == null
                          ? account.ownAgent()
                          : account.interactive(contender.host()),
                      contender.prompt(),
                      folder.resolve("tmux")));
          takeTurn(account, counted);
        }
        if (run > 0) {
          // Our launcher draws the first prompt, and the status line comes when a message can go
          // out.
          loaded.add(untilPrompt(account.ownAgent(), "─\n›", folder.resolve("tmux")));
        }
      }
    } finally {
      Folders.delete(folder);
    }
    bench.table(
        "Median of " + RUNS + ", after one run that is not counted",
        "Agent",
        "To the prompt",
        "A turn of " + STEPS + " steps, start to exit",
        "Its steps alone",
        "First request");
    for (Contender each : all) {
      bench.row(
          each.name(),
          Timings.format(each.toPrompt().median()),
          Timings.format(each.turn().median()),
          Timings.format(each.steps().median()),
          Units.count(each.firstRequest().get(), "byte"));
    }
    bench.row("Selvedge, fully loaded", Timings.format(loaded.median()), "", "", "");
  }

  /** The steps read a file and run a command in turn, and each must give that file's text. */
  private static void takeTurn(HostAccount account, Contender contender) {
    List<Long> times = new CopyOnWriteArrayList<>();
    Function<List<String>, ModelAction> script =
        results -> {
          times.add(System.nanoTime());
          int step = results.size();
          if (step > 0 && !results.getLast().contains("number " + (step - 1) + ".")) {
            throw new AssertionError("Step " + step + " gave: " + results.getLast());
          }
          String file = account.project().resolve("notes" + step + ".txt").toString();
          return step == STEPS
              ? new ModelAction.Stop()
              : step % 2 == 0
                  ? new ModelAction.Read(file)
                  : new ModelAction.Shell("head -n 5 " + file);
        };
    long began = System.nanoTime();
    HostTurn turn =
        contender.host() == null
            ? account.ownTurn("Read the notes", script)
            : account.turn(contender.host(), "Read the notes", script);
    contender.turn().add(Timings.secondsSince(began));
    if (turn.results().size() != STEPS) {
      throw new AssertionError(contender.name() + " took " + turn.results().size() + " steps");
    }
    contender.steps().add((times.getLast() - times.getFirst()) / 1e9);
    contender.firstRequest().set(turn.requests().getFirst().toString().getBytes(UTF_8).length);
  }

  private static double untilPrompt(ProcessBuilder agent, String prompt, Path socket)
      throws InterruptedException {
    List<String> words =
        new ArrayList<>(
            List.of(
                "new-session", "-d", "-x", "100", "-y", "40", "env", "-i", "TERM=tmux-256color"));
    agent.environment().forEach((name, value) -> words.add(name + "=" + value));
    words.addAll(agent.command());
    long began = System.nanoTime();
    tmux(socket, words);
    try {
      for (String screen = "";
          !screen.contains(prompt);
          screen = tmux(socket, List.of("capture-pane", "-p"))) {
        if (System.nanoTime() - began > LONGEST_START.toNanos()) {
          throw new AssertionError(agent.command() + " shows no prompt:\n" + screen);
        }
        Thread.sleep(20);
      }
      return Timings.secondsSince(began);
    } finally {

      tmux(socket, List.of("kill-server"));
      Thread.sleep(1_500);
    }
  }

  private static String tmux(Path socket, List<String> arguments) {
    ProcessBuilder command =
        new ProcessBuilder("tmux", "-u", "-f", "/dev/null", "-S", socket.toString());
    command.command().addAll(arguments);
    return Run.of(command, "").success();
  }
}
