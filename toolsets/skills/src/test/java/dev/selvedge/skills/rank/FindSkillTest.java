package dev.selvedge.skills.rank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class FindSkillTest {
  @TempDir static Path folder;
  static SearchHome home;

  @BeforeAll
  static void addTenSkills() throws IOException {
    home = new SearchHome(folder).withTenSkills();
  }

  @AfterAll
  static void close() {
    home.close();
  }

  @Test
  void tasksFindTheirSkillByWordsOrByMeaning() {
    assertThat(home.names("why is this PostgreSQL query slow")).startsWith("postgres-tuning");
    assertThat(home.names("make our website usable for blind people"))
        .startsWith("accessibility-audit");
    assertThat(home.names("merge PDFs")).startsWith("pdf-forms");
    assertThat(home.names("帮我写小红书文案")).startsWith("xiaohongshu");
    assertThat(home.names("write a good agent skill")).startsWith("write-a-skill");
    assertThat(home.find("merge PDFs").degraded()).isFalse();
  }

  @Test
  void keywordsAreSearchedBesideTheQuery() {
    assertThat(home.names("prepare this for tomorrow", "ffmpeg", "compress video"))
        .startsWith("video-trim");
  }

  @Test
  void theAskAtTheEndOfSeveralPagesIsFound() {
    String pages =
        "Our company was founded long ago and has offices in several towns. ".repeat(150);

    assertThat(home.names(pages + "Now debug why our Kubernetes pods keep crashing."))
        .contains("kubernetes-debug");
  }

  @Test
  void everySkillIsFoundByItsName() {
    home.call("list_skills", "{}")
        .path("skills")
        .forEach(
            skill ->
                assertThat(home.names(skill.path("name").asString()))
                    .startsWith(skill.path("skill").asString()));
  }

  @Test
  void chatOfAnyLengthGetsNothing() {
    assertThat(home.names("thanks a lot!")).isEmpty();
    assertThat(home.names("what is the capital of Peru?")).isEmpty();
    assertThat(
            home.names(
                "We drove to the lake on Saturday and the children swam until dark. I am still"
                    + " sunburnt, but it was lovely. Hope yours was good too."))
        .isEmpty();
    assertThat(home.attempt("find_skill", "{\"query\": \"thanks a lot!\"}").text())
        .contains("Choosing none is valid");
  }

  @Test
  void theTextEndsInACallThatLoadsTheBest() {
    String last =
        home.attempt("find_skill", "{\"query\": \"bake bread\"}").text().lines().toList().getLast();

    assertThat(last).startsWith("use_skill(").endsWith(")");
    assertThat(
            home.call("use_skill", last.substring(10, last.length() - 1))
                .path("instructions")
                .asString())
        .contains("proof it overnight");
  }

  @Test
  void anyTextIsAQueryAndFitFallsDownTheList() {
    assertThat(home.names("title:(sourdough^2 OR \"bread~) AND -[a TO *}")).startsWith("sourdough");
    Property.check(
        40,
        random -> {
          List<FindSkill.Candidate> found =
              home.find("review " + Property.awkwardText(random, 80)).candidates();
          assertThat(found).hasSizeLessThanOrEqualTo(5);
          assertThat(found.stream().map(FindSkill.Candidate::fit).toList())
              .allMatch(fit -> fit >= 0 && fit <= 1)
              .isSortedAccordingTo(Comparator.reverseOrder());
        });
  }

  @Test
  void anExplanationNamesTheWordsAndAddsUp() {
    JsonNode found =
        home.call("find_skill", "{\"query\": \"cut a video with ffmpeg\", \"explain\": true}");
    Explanation why = Json.bind(found.at("/candidates/0/explanation"), Explanation.class);

    assertThat(why.matched()).contains("ffmpeg", "video");
    assertThat(why.parts().stream().mapToDouble(Explanation.Part::points).sum())
        .isPositive()
        .isCloseTo(why.score(), within(0.011));
    assertThat(found.at("/chances/need").asDouble()).isGreaterThan(Ranker.MIN_NEED);
  }

  @Test
  void theStoredQueryIsScrubbed() {
    String id = home.find("mail the PDF form to ada@example.org").requestId();

    assertThat(
            home.core
                .database()
                .list(
                    "SELECT query FROM skill_search WHERE request_id = ?",
                    row -> row.text("query"),
                    id))
        .containsExactly("mail the PDF form to [email]");
  }

  @Test
  void evalCountsHitsMissesAndOffersAndNamesBadLines() throws IOException {
    String source = home.find("sourdough").candidates().getFirst().source();
    Files.writeString(
        folder.resolve("queries.jsonl"),
        """
        {"set": "a", "query": "bake bread", "relevant": ["SOURCE:sourdough/SKILL.md", "gone:SKILL.md"]}
        {"set": "a", "query": "merge PDFs", "relevant": ["gone:SKILL.md"]}
        not JSON
        {"query": "no label"}
        {"set": "b", "query": "thanks a lot!", "relevant": []}
        {"set": "b", "query": "sourdough", "relevant": []}
        """
            .replace("SOURCE", source));

    EvaluateSearch.Output scores =
        Json.bind(
            home.call("eval_skills", "{\"file\": \"queries.jsonl\"}"), EvaluateSearch.Output.class);

    assertThat(scores.overall())
        .isEqualTo(new RankingMetrics("all", 2, 0.5, 0.5, 0.25, 0.5, 0.0, 2, 0.5));
    assertThat(scores.sets()).extracting(RankingMetrics::set).containsExactly("a", "b");
    assertThat(scores.unanswerable()).isEqualTo(1);
    assertThat(scores.skipped()).extracting(LabelledQuery.Problem::line).containsExactly(3L, 4L);
  }

  @Test
  void aRerankerHasTheLastWordAndSeesOnlyAScrubbedQuery() throws IOException {
    String query = "review the contract, the pitch deck and the cover letter from ada@example.org";
    List<String> builtIn = home.names(query);
    try (FakeModel model = new FakeModel()) {
      for (String kind : List.of("rerank", "chat")) {
        model.answer =
            _ ->
                """
                {"results": [{"index": 0, "relevance_score": 0.1}, {"index": 1, "relevance_score": 0.9}],
                 "choices": [{"message": {"content": "Not [1] alone, so: [2, 1]"}}]}
                """;
        try (SearchHome reranked =
            new SearchHome(
                folder,
                "skills.rerank.url",
                model.url(),
                "skills.rerank.kind",
                kind,
                "skills.rerank.key_variable",
                "TEST_KEY",
                "skills.rerank.timeout_ms",
                "60000")) {
          assertThat(reranked.names(query)).startsWith(builtIn.get(1), builtIn.get(0));
        }
      }
      assertThat(model.requests.toString()).contains("[email]").doesNotContain("ada@");
      assertThat(model.authorization).isEqualTo("Bearer open-sesame");
    }
  }

  @Test
  void aRerankerThatFailsOrIsSlowLeavesTheBuiltInOrder() throws IOException {
    String query = "review the contract, the pitch deck and the cover letter";
    try (FakeModel model = new FakeModel()) {
      List<Function<JsonNode, String>> failures =
          List.of(
              _ -> null, _ -> "<html>", _ -> "{\"results\": [{\"index\": 99}]}", _ -> model.hang());
      for (Function<JsonNode, String> failure : failures) {
        model.answer = failure;
        try (SearchHome reranked =
            new SearchHome(
                folder, "skills.rerank.url", model.url(), "skills.rerank.timeout_ms", "300")) {
          FindSkill.Output found = reranked.find(query);

          assertThat(found.candidates()).isEqualTo(home.find(query).candidates());
          assertThat(found.degraded()).isTrue();
          assertThat(found.notices().getFirst()).endsWith("so this is the built-in order.");
        }
      }
    }
  }
}
