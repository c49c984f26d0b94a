package dev.selvedge.agent.model;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.cut;
import static dev.selvedge.testkit.MockModels.refusing;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.Rig;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.testkit.MockModels;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class DialectsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "openai/gpt-5,authorization",
    "responses/any,authorization",
    "anthropic/claude-sonnet-4-6,x-api-key",
    "gemini/gemini-2.5-pro,x-goog-api-key",
    "ollama/gemma4:latest,"
  })
  void eachDialectStreamsCallsToolsAndSurvivesLimitsAndCuts(String model, String keyHeader) {
    try (Rig rig = new Rig(folder, "model.default", model)) {
      rig.addProvider("responses", "responses");
      rig.models.reply(
          refusing(429, "slow down", 0),
          cut(saying("An answer that is never finished, however long we wait for it")),
          calling("echo", "{'text':'naïve 🧶'}", "echo", "{'text':'two'}"),
          saying("Both came back."));
      TurnOutcome outcome = rig.say("Try it");

      assertThat(outcome.answer()).isEqualTo("Both came back.");
      assertThat(outcome.usage().requests()).isEqualTo(2);
      assertThat(rig.events.stream().filter(TurnEvent.Retry.class::isInstance)).hasSize(2);
      assertThat(rig.events).contains(new TurnEvent.Text("Both ca"));
      assertThat(rig.models.lastBody())
          .contains("echo: naïve 🧶", "echo: two", "\"pending\"")
          .doesNotContain("An answer", MockModels.KEY);
      JsonNode sent = rig.models.requests().getLast();
      assertThat(sent.path("path").asString()).doesNotContain(MockModels.KEY);
      if (keyHeader == null) {
        assertThat(sent.path("headers").toString()).doesNotContain(MockModels.KEY);
      } else {
        assertThat(sent.path("headers").path(keyHeader).asString()).endsWith(MockModels.KEY);
      }
    }
  }

  @Test
  void aCallThatWasCutIsNeverMade() {
    try (Rig rig = new Rig(folder, "model.retries", "0")) {
      ObjectNode tooLong = calling("echo", "{'text':'half'}");
      tooLong.withObjectProperty("response").put("finishReason", "length");
      rig.models.reply(tooLong, cut(calling("echo", "{'text':'some long argument'}")));
      assertThatThrownBy(() -> rig.say("Go")).hasMessageContaining("broke off");
      assertThat(rig.results()).isEmpty();
      assertThat(rig.models.lastBody()).contains("was cut off");
    }
  }

  @Test
  void malformedArgumentsGoBackToTheModelInAHistoryThatAnyProviderTakes() {
    try (Rig rig = new Rig(folder);
        Conversation conversation = rig.open()) {
      rig.models.reply(
          calling("echo", "{'text': 'oops", "ecco", "{}", "echo", "{'txt':1}", "echo", "[1]"),
          saying("Sorry."),
          saying("Still here."));
      assertThat(conversation.say("Go", rig.events::add).answer()).isEqualTo("Sorry.");
      assertThat(rig.models.lastBody())
          .contains(
              "not valid JSON", "Did you mean 'echo'", "Did you mean 'text'", "one JSON object")
          .doesNotContain("oops");
      conversation.useModel("claude/claude-sonnet-4-6");
      assertThat(conversation.say("Again", _ -> {}).answer()).isEqualTo("Still here.");
      assertThat(rig.models.requests().getLast().at("/body/messages/2/content"))
          .hasSizeGreaterThanOrEqualTo(4);
    }
  }

  @Test
  void anthropicIsAskedToCacheAndGetsItsSignedReasoningBack() {
    try (Rig rig =
        new Rig(
            folder,
            "model.default",
            "anthropic/claude-sonnet-4-6",
            "reasoning_effort",
            "high",
            "model.temperature",
            "0.5")) {
      ObjectNode thinking = calling("echo", "{'text':'a'}");
      thinking
          .withObjectProperty("response")
          .put("reasoning", "Let me see.")
          .put("reasoningSignature", "signed-1");
      rig.models.reply(thinking, saying("Done."), saying("Again."), saying("Elsewhere."));
      String session = rig.say("Go").session();
      JsonNode body = rig.models.requests().getLast().path("body");
      assertThat(body.at("/system/0/cache_control/type").asString()).isEqualTo("ephemeral");
      assertThat(body.at("/thinking/type").asString()).isEqualTo("adaptive");
      assertThat(body.at("/output_config/effort").asString()).isEqualTo("high");
      assertThat(body.has("temperature")).isFalse();
      try (Conversation resumed =
          rig.agent.open(
              rig.opening(UserPrompter.ABSENT, ConversationOptions.Limits.USUAL)
                  .resuming(session))) {
        resumed.say("More", _ -> {});
        assertThat(rig.models.lastBody()).contains("signed-1", "Let me see.");
        resumed.useModel("openai/gpt-5");
        resumed.say("More", _ -> {});
        assertThat(rig.models.lastBody())
            .contains("\"reasoning_effort\":\"high\"")
            .doesNotContain("signed-1");
      }
    }
  }

  @Test
  void whatCannotPassIsNotRepeatedAndTheFallbackAnswers() {
    try (Rig rig = new Rig(folder)) {
      rig.models.reply(
          refusing(401, "Bad key " + MockModels.KEY, 0),
          refusing(429, "wait", 3_600),
          refusing(429, "insufficient_quota", 0),
          saying("From the other."));
      assertThatThrownBy(() -> rig.say("Go"))
          .hasMessageContaining("OPENAI_API_KEY")
          .message()
          .doesNotContain(MockModels.KEY);
      assertThatThrownBy(() -> rig.say("Go"))
          .isInstanceOfSatisfying(
              ToolError.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.RATE_LIMITED))
          .hasMessageContaining("Try again in");
      rig.set("model.fallback", "anthropic/claude-haiku-4-5");
      assertThat(rig.say("Go").answer()).isEqualTo("From the other.");
      assertThat(rig.models.requests()).hasSize(4);
    }
  }

  @Test
  void namesAndSetUpSayWhatIsMissing() {
    try (Rig rig = new Rig(folder, "model.default", "")) {
      Models models = rig.agent.models();
      assertThatThrownBy(() -> models.chosen(null)).hasMessageContaining("agent setup");
      assertThatThrownBy(() -> models.named("gpt-5")).hasMessageContaining("PROVIDER/MODEL");
      assertThatThrownBy(() -> models.named("opneai/x"))
          .hasMessageContaining("Did you mean 'openai'");
      assertThatThrownBy(() -> models.named("groq/x")).hasMessageContaining("GROQ_API_KEY");
      assertThatThrownBy(() -> models.named("github/x")).hasMessageContaining("retired");
      rig.models.reply(saying("Mine."));

      rig.set("providers.lab.base_url", rig.models.variables().get("OPENAI_BASE_URL") + "/");
      rig.set("model.default", "lab/org/model:7b");
      assertThat(rig.say("Go").usage().costUsd()).isNull();
      assertThat(rig.models.lastBody()).contains("\"org/model:7b\"");
    }
  }
}
