package dev.selvedge.skills.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class BenchmarkTest {
  private static final Caller MODEL =
      Caller.localModel(Surface.MCP, Role.OPERATOR, false, List.of());

  @TempDir Path folder;

  @Test
  void aConfirmedPlanRunsOnceWithTheUsersCommandsOnly() throws IOException {
    try (TestHome home = new TestHome(folder)) {
      home.write("src/knots/SKILL.md", TestHome.skill("knots", "Ties knots.") + "Use a bowline.");
      home.add("src");
      Path trace = folder.resolve("trace");
      Path injected = folder.resolve("injected");
      List<Task> tasks =
          IntStream.range(0, 8)
              .mapToObj(
                  i -> new Task("Moor boat " + i + " $(touch " + injected + ")", "bowline", null))
              .toList();
      Function<String, Result> attempt =
          code ->
              home.attempt(
                  MODEL,
                  "benchmark",
                  "skills",
                  List.of("knots"),
                  "tasks",
                  tasks,
                  "confirmation",
                  code);
      assertThat(attempt.apply("x").text()).contains("only the user");
      assertThat(
              home.attempt(
                  MODEL,
                  "benchmark",
                  "skills",
                  List.of("knots"),
                  "tasks",
                  tasks,
                  "agent",
                  "true",
                  "check",
                  "true"))
          .isInstanceOf(Result.Failure.class);
      home.call(
          "set_setting", "key", "skills.benchmark.agent", "value", "pwd >> " + trace + "; cat");
      home.call(
          "set_setting",
          "key",
          "skills.benchmark.check",
          "value",
          "grep -q \"$SELVEDGE_EXPECTED\" \"$SELVEDGE_ANSWER\"");

      String code =
          home.attempt(MODEL, "benchmark", "skills", List.of("knots"), "tasks", tasks)
              .structured()
              .path("confirmation")
              .asString();
      assertThat(attempt.apply("wrong")).isInstanceOf(Result.Failure.class);
      assertThat(trace).doesNotExist();
      JsonNode result = attempt.apply(code).orThrow().structured().at("/results/0");
      assertThat(result.path("difference").asDouble()).isEqualTo(1);
      assertThat(result.path("conclusion").asString()).isEqualTo("helps");
      assertThat(attempt.apply(code)).isInstanceOf(Result.Failure.class);
      assertThat(Files.readAllLines(trace))
          .hasSize(16)
          .doesNotHaveDuplicates()
          .noneMatch(work -> Files.exists(Path.of(work)));
      assertThat(injected).doesNotExist();
    }
  }

  @Test
  void aFewTasksProveNothingHoweverOftenTheyAreRepeated() {
    List<List<Trial>> passed =
        Collections.nCopies(2, Collections.nCopies(20, new Trial(true, false, 1)));
    List<List<Trial>> failed =
        Collections.nCopies(2, Collections.nCopies(20, new Trial(false, false, 1)));
    Comparison comparison = Comparison.of("s", passed, failed);
    // By hand: shares of 3/4 and 1/4 give 0.5 - 1.96 * sqrt(0.75 / 4).
    assertThat(comparison.low()).isEqualTo(-0.349);
    assertThat(comparison.conclusion()).isEqualTo(Comparison.Conclusion.INCONCLUSIVE);
  }
}
