package dev.selvedge.cli.apps;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.apps.tools.InspectTools.Log;
import dev.selvedge.apps.tools.InspectTools.Logs;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.formats.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints an application's logs, and may go on printing what is new. */
public final class AppLogsCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "app logs",
          "Print an application's output.",
          AppLogsCommand::new,
          "app logs web -n 20",
          "app logs web -f");

  private record Query(String application, int lines, Map<String, Long> after) {}

  @Parameters(paramLabel = "APPLICATION", description = "Its name or id")
  private String application = "";

  @Option(
      names = {"-n", "--lines", "--tail"},
      paramLabel = "N",
      description = "How many of the last lines; 100 by default")
  private int lines = 100;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing new lines")
  private boolean follow;

  private final Invocation invocation;
  private final Map<String, Long> ends = new HashMap<>();
  private final Map<String, List<String>> shown = new HashMap<>();

  private AppLogsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws InterruptedException {
    do {
      List<Log> logs =
          ((Logs)
                  invocation
                      .call("get_application_logs", new Query(application, lines, ends))
                      .output())
              .logs();
      List<Log> fresh =
          logs.stream().map(this::unseen).filter(log -> !follow || !log.lines().isEmpty()).toList();
      if (!invocation.printer().json()) {
        fresh.forEach(
            log ->
                log.lines()
                    .forEach(
                        line ->
                            invocation
                                .terminal()
                                .out()
                                .println(
                                    logs.size() > 1
                                        ? log.device() + " " + log.stream() + " | " + line
                                        : line)));
      } else if (!follow || !fresh.isEmpty()) {
        invocation.terminal().printJson(Json.tree(new Logs(fresh)));
      }
      Thread.sleep(follow ? 700 : 0);
    } while (follow && !invocation.terminal().out().checkError());
    return 0;
  }

  /**
   * Where the runtime gives no position, what is new is what follows the overlap with the last
   * tail.
   */
  private Log unseen(Log log) {
    if (log.end() != null) {
      ends.put(log.stream(), log.end());
      return log;
    }
    List<String> before = requireNonNullElse(shown.put(log.stream(), log.lines()), List.of());
    int overlap = Math.min(before.size(), log.lines().size());
    while (!before
        .subList(before.size() - overlap, before.size())
        .equals(log.lines().subList(0, overlap))) {
      overlap--;
    }
    return new Log(
        log.device(), log.stream(), log.lines().subList(overlap, log.lines().size()), null);
  }
}
