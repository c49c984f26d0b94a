package dev.selvedge.bench.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.cli.Wiring;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The agent's own share of the waiting, with a model that takes no time. */
public final class AgentBench {
  public static final Suite SUITE =
      new Suite("agent", "our own time in each tool round", true, AgentBench::run);
  private static final String MODEL = "openai/scripted";
  private static final int TURNS = 200;

  private AgentBench() {}

  private static void run(BenchContext bench) throws Exception {
    Path home = bench.scratch("home");
    Path project = bench.scratch("project");
    Files.writeString(
        project.resolve("notes.txt"), "A line of notes, as long as one of code.\n".repeat(25));
    bench.time(bench.selvedge(home, "agent", "sessions", "list"));

    bench.table(
        "From a reply that calls `read_file` to the end of the next request",
        "",
        "median",
        "p95",
        "request");
    try (InstantModel model = new InstantModel(number -> number < TURNS)) {
      bench.time(agent(bench, home, project, model, "-p", "Read", "--max-iterations", "300"));
      row(bench, "A new process, rounds 1 to 200", model, 0, TURNS, 1);
    }
    turns(bench, home, project);
  }

  private static ProcessBuilder agent(
      BenchContext bench, Path home, Path project, InstantModel model, String... more) {
    ProcessBuilder command =
        bench.selvedge(home, "agent", "--model", MODEL).directory(project.toFile());
    command.command().addAll(List.of(more));
    command
        .environment()
        .putAll(Map.of("OPENAI_BASE_URL", model.url(), "OPENAI_API_KEY", "unused"));
    return command;
  }

  /**
   * The last of three conversations counts, so that the JVM's warming does not flatter turn 200.
   */
  private static void turns(BenchContext bench, Path home, Path project) throws IOException {
    for (int conversations = 3; conversations > 0; conversations--) {
      try (InstantModel model = new InstantModel(number -> number % 2 == 0);
          Core core =
              Core.start(
                  bench
                      .environment(home)
                      .with("OPENAI_BASE_URL", model.url())
                      .with("OPENAI_API_KEY", "unused"),
                  Wiring.parts().toArray(NamedToolset[]::new));
          Conversation conversation =
              new Agent(core)
                  .open(
                      new ConversationOptions(
                          "cli",
                          project,
                          UserPrompter.ABSENT,
                          MODEL,
                          null,
                          ConversationOptions.Limits.USUAL))) {
        for (int turn = 1; turn <= TURNS + 10; turn++) {
          conversation.say("Read the notes again, time " + turn, _ -> {});
        }
        if (conversations == 1) {
          row(bench, "A warm process, turns 2 to 12", model, 2, 24, 2);
          row(bench, "A warm process, turns 200 to 210", model, 2 * TURNS - 2, 2 * TURNS + 20, 2);
        }
      }
    }
  }

  private static void row(
      BenchContext bench, String name, InstantModel model, int from, int to, int step) {
    Timings gaps = model.gaps(from, to, step);
    bench.row(
        name,
        Timings.format(gaps.median()),
        Timings.format(gaps.percentile(0.95)),
        Units.bytes(model.exchanges.get(to - 1).bytes()));
  }
}
