package dev.selvedge.skills.reminder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.TestHome;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class HabitsTest {
  @TempDir Path folder;

  private static String hook(String event) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PromptHook.run(
        new ByteArrayInputStream(event.getBytes(UTF_8)), new PrintStream(out, true, UTF_8));
    return out.toString(UTF_8);
  }

  @Test
  void theHookRemindsOnlyForSpecialistWork() {
    for (String prompt :
        List.of(
            "Create a polished investor deck",
            "why is this Postgres query so slow?",
            "ci is red on my PR fix it",
            "ship it to vercel and give me the preview link")) {
      String reply = hook("{\"x\":{\"prompt\":\"hi\"},\"prompt\":\"" + prompt + "\"}");
      assertThat(Json.parse(reply, prompt).at("/hookSpecificOutput/additionalContext").asString())
          .contains("find_skill");
    }
    for (String prompt :
        List.of(
            "thanks!",
            "be brief",
            "keep responses minimal",
            "think carefully",
            "fix the typo in the readme",
            "what is a pdf",
            "/review the pull request")) {
      assertThat(hook("{\"prompt\":\"" + prompt + "\"}")).isEmpty();
    }
    Property.check(
        200,
        random -> assertThat(hook("{\"prompt\":" + Property.awkwardText(random, 12))).isEmpty());
  }

  @Test
  void theHookKnowsMostShortRequestsThatItWasNotFittedOnFromSmallTalk() throws IOException {
    assertThat(shareReminded("plain.jsonl", "plain-model-written")).isGreaterThanOrEqualTo(0.85);
    assertThat(shareReminded("dev.jsonl", "author-trigger")).isGreaterThanOrEqualTo(0.85);
    assertThat(shareReminded("dev.jsonl", "none-model-written")).isLessThan(0.03);
  }

  private static double shareReminded(String file, String set) throws IOException {
    return Files.readAllLines(Checkout.shared("data/skills/queries/" + file)).stream()
        .map(line -> Json.parse(line, file))
        .filter(query -> query.path("set").asString().equals(set))
        .mapToInt(query -> PromptHook.isSpecialist(query.path("query").asString()) ? 1 : 0)
        .average()
        .orElseThrow();
  }

  @Test
  void onlyTypedPromptsCountAndNoneIsShown() throws IOException {
    try (TestHome home = new TestHome(folder)) {
      String noise =
          """
          {"type":"assistant","message":{"content":[{"type":"text","text":"terraform"}]}}
          {"type":"user","isMeta":true,"message":{"content":"terraform"}}
          {"type":"user","isSidechain":true,"message":{"content":"terraform"}}
          {"type":"user","message":{"content":[{"type":"tool_result","content":"terraform"}]}}
          {"type":"user","message":{"content":"<system-reminder>terraform</system-reminder> ok"}}
          {"type":"user","timestamp":"2001-01-01T00:00:00Z","message":{"content":"terraform"}}
          {"type":"response_item","payload":{"role":"user","content":[{"type":"input_text","text":"<skill>terraform"}]}}
          [1]
          {"type":"user","mess
          """;
      String typed =
          "{\"type\":\"user\",\"cwd\":\"/p/nightjar\",\"message\":{\"content\":\"slides for"
              + " Nightjar\"}}\n";
      Path log = home.write(".claude/projects/p/1.jsonl", noise + typed + typed);
      Files.createSymbolicLink(log.resolveSibling("link.jsonl"), log);
      home.write(".claude/projects/p/1/subagents/a.jsonl", typed);
      String codex =
          "{\"type\":\"event_msg\",\"payload\":{\"type\":\"user_message\",\"message\":\"a Nightjar"
              + " deck\"}}\n";
      home.write(".codex/sessions/2026/01/01/a.jsonl", codex);
      home.write(".codex/archived_sessions/b.jsonl.zst", Zstd.compress(codex.getBytes(UTF_8)));
      home.write(".codex/archived_sessions/c.jsonl.zst", "not zstd");

      JsonNode report = home.call("report_sessions", "min", 1);
      assertThat(report.path("habits")).hasSize(1);
      assertThat(report.at("/habits/0/kind").asString()).isEqualTo("slides");
      assertThat(report.at("/habits/0/sessions").asInt()).isEqualTo(3);
      assertThat(report.path("damaged").asInt()).isEqualTo(2);
      assertThat(report.toString()).doesNotContainIgnoringCase("nightjar");
      assertThat(home.call("report_sessions", "min", 4).path("habits")).isEmpty();
      assertThat(folder.resolve(".selvedge")).doesNotExist();
    }
  }
}
