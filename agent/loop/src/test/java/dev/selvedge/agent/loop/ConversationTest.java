package dev.selvedge.agent.loop;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.endless;
import static dev.selvedge.testkit.MockModels.refusing;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.Rig;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.store.Sessions;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ConversationTest {
  @TempDir Path folder;

  private static ObjectNode costing(ObjectNode reply, int tokens) {
    reply
        .withObjectProperty("response")
        .putObject("usage")
        .put("prompt_tokens", tokens)
        .put("completion_tokens", 1_000);
    return reply;
  }

  private static List<String> toolsOf(JsonNode request) {
    return request
        .at("/body/tools")
        .valueStream()
        .map(tool -> tool.at("/function/name").asString())
        .toList();
  }

  @Test
  void readsRunTogetherAndUnlistedToolsAreFoundBySearch() {
    try (Rig rig = new Rig(folder)) {
      rig.models.reply(
          calling("find_tools", "{'query':'ordering some wool'}"),
          calling("meet", "{'text':'a'}", "meet", "{'text':'b'}"),
          saying("Met."));
      rig.say("Go");
      List<JsonNode> requests = rig.models.requests();
      assertThat(toolsOf(requests.get(0)))
          .contains("echo", "find_tools")
          .doesNotContain("order", "clarify", "list_sessions");
      assertThat(toolsOf(requests.get(1)))
          .startsWith(toolsOf(requests.get(0)).toArray(String[]::new))
          .contains("order");
      assertThat(rig.results()).hasSize(3).noneMatch(TurnEvent.ToolEnd::failed);
    }
  }

  @Test
  void approvalsGoToThePersonAndWithoutOneAreRefused() {
    ObjectNode both = calling("order", "{'text':'wool'}", "redeploy", "{'text':'looms'}");
    try (Rig rig = new Rig(folder)) {
      rig.models.reply(both, saying("No."), both, saying("Yes."));
      for (boolean yes : List.of(false, true)) {
        try (Conversation conversation =
            rig.agent.open(
                rig.opening(
                    UserPrompter.ABSENT,
                    new ConversationOptions.Limits(
                        yes, true, List.of(), Set.of(), null, null, null, null, null)))) {
          TurnOutcome outcome = conversation.say("Go", _ -> {});
          assertThat(rig.effects).isEqualTo(yes ? List.of("wool", "looms") : List.of());
          assertThat(outcome.notices())
              .hasSize(yes ? 0 : 2)
              .allMatch(notice -> notice.contains("--yes"));
          assertThat(rig.models.lastBody()).doesNotContain("NOT_ASKED");
        }
      }
    }
  }

  @Test
  void cancellingStopsTheStreamOrTheToolAndTheConversationGoesOn() {
    try (Rig rig = new Rig(folder);
        Conversation conversation = rig.open()) {
      rig.models.reply(
          endless(), calling("wait", "{'text':'a'}", "order", "{'text':'never'}"), saying("Back."));
      Consumer<TurnEvent> impatient =
          event -> {
            if (event instanceof TurnEvent.Text || event instanceof TurnEvent.ToolProgress) {
              conversation.cancel();
            }
          };
      assertThat(conversation.say("Talk", impatient).stop()).isEqualTo(TurnOutcome.Stop.CANCELLED);
      assertThat(conversation.say("Wait", impatient).stop()).isEqualTo(TurnOutcome.Stop.CANCELLED);
      assertThat(conversation.say("Well?", _ -> {}).answer()).isEqualTo("Back.");
      assertThat(rig.models.requests().getLast().at("/body/messages").findValuesAsString("role"))
          .containsExactly(
              "system", "user", "assistant", "user", "assistant", "tool", "tool", "user");
      assertThat(rig.models.lastBody()).containsPattern("and so.*This reply was interrupted");
    }
  }

  @Test
  void limitsOnRequestsAndSpendingEndATurn() {
    try (Rig rig = new Rig(folder, "model.max_iterations", "2")) {
      ObjectNode again = costing(calling("echo", "{'text':'a'}"), 100_000);
      rig.models.reply(again, again, again);
      TurnOutcome first = rig.say("Go");
      assertThat(first.stop()).isEqualTo(TurnOutcome.Stop.MAX_ITERATIONS);
      assertThat(first.usage().summary()).isEqualTo("200,000 in, 2,000 out, $0.2700");
      rig.set("model.max_spend", "0.1");
      assertThat(rig.say("Go").stop()).isEqualTo(TurnOutcome.Stop.MAX_SPEND);
      assertThat(rig.models.requests()).hasSize(3);
      rig.set("model.default", "openai/unheard-of");
      assertThatThrownBy(rig::open).hasMessageContaining("price");
    }
  }

  @Test
  void aLongConversationIsSummarizedAndNothingStoredIsLost() {
    try (Rig rig = new Rig(folder, "models", "{openai/gpt-5: {context_window: 6000}}")) {
      String session;
      try (Conversation conversation = rig.open()) {
        session = conversation.id();
        rig.models.reply(
            saying("The user likes tweed.").put("when", "Write the summary now"),
            saying("Shorter still.").put("when", "Write the summary now"));
        rig.models.reply(
            calling("echo", "{'text':'" + "tweed ".repeat(700) + "'}").put("chunkSize", 5_000),
            saying("One."),
            saying("Two."),
            refusing(400, "prompt is too long", 0),
            saying("Three."));
        conversation.say("First", _ -> {});
        conversation.say("Second " + "x".repeat(6_000), _ -> {});
        assertThat(rig.models.lastBody())
            .contains("The user likes tweed.", "Second")
            .doesNotContain("tweed tweed");
        assertThat(conversation.say("Third", _ -> {}).answer()).isEqualTo("Three.");
      }
      rig.models.reply(saying("Four."));
      try (Conversation resumed =
          rig.agent.open(
              rig.opening(UserPrompter.ABSENT, ConversationOptions.Limits.USUAL)
                  .resuming(session.substring(0, 6)))) {
        resumed.say("Fourth", _ -> {});
      }
      assertThat(rig.models.lastBody())
          .contains("Shorter still.", "Three.")
          .doesNotContain("First");
      assertThat(rig.call("export_session", Map.of("id", session)).text())
          .contains("First", "tweed tweed", "Four.");
    }
  }

  @Test
  void aCutNeverPartsAResultFromItsCall() {
    Property.check(
        300,
        random -> {
          List<Message> messages = new ArrayList<>(List.of(new Message.User("start")));
          for (int i = random.nextInt(12); i > 0; i--) {
            String text = "x".repeat(random.nextInt(400));
            messages.add(
                random.nextBoolean() ? new Message.User(text) : Message.Assistant.saying(text));
            for (int results = messages.getLast() instanceof Message.User ? 0 : random.nextInt(4);
                results > 0;
                results--) {
              messages.add(new Message.ToolResult("id", "echo", text, false, List.of()));
            }
          }
          int cut = Compaction.cut(messages, random.nextInt(600));
          assertThat(messages.get(cut)).isNotInstanceOf(Message.ToolResult.class);
          assertThat(cut > 0).isEqualTo(messages.size() > 1);
        });
  }

  @Test
  void conversationsAreSearchedAndOneProcessAtATimeAddsToOne() {
    try (Rig rig = new Rig(folder);
        Rig other = new Rig(folder);
        Conversation conversation = rig.open()) {
      rig.models.reply(saying("Überall 100% Wolle."));
      other.models.reply(saying("Elsewhere."));
      conversation.say("Which yarn?" + "あ".repeat(300) + "毛糸", _ -> {});
      assertThat(rig.agent.sessions().search("100% ÜBERALL", 5))
          .extracting(Sessions.Hit::sessionId)
          .containsExactly(conversation.id());
      assertThat(rig.agent.sessions().search("1_0", 5)).isEmpty();
      assertThat(rig.agent.sessions().search("毛糸", 5).getFirst().excerpt()).contains("毛糸");
      try (Conversation twin =
          other.agent.open(
              other
                  .opening(UserPrompter.ABSENT, ConversationOptions.Limits.USUAL)
                  .resuming(conversation.id()))) {
        twin.say("And here?", _ -> {});
      }
      assertThatThrownBy(() -> conversation.say("More", _ -> {}))
          .hasMessageContaining("continued elsewhere");
      rig.call("delete_session", Map.of("id", conversation.id())).orThrow();
      assertThat(rig.agent.sessions().search("yarn", 5)).isEmpty();
    }
  }

  @Test
  void everyDelegatedTaskIsDoneWithinItsParentsLimits() {
    try (Rig rig = new Rig(folder, "delegation.max_iterations", "2")) {
      rig.models.reply(
          calling(
              "delegate_task",
              "{'max_iterations':999,'tasks':[{'goal':'job-a'},{'goal':'job-b'},{'goal':'job-c'},{'goal':'job-d'},{'goal':'job-e','toolsets':['nope']}]}"));
      for (String job : List.of("a", "b")) {
        rig.models.reply(
            calling("meet", "{'text':'x'}").put("when", "job-" + job + "\\n"),
            saying("done-" + job).put("when", "job-" + job + "\\n"));
      }
      ObjectNode deeper = calling("delegate_task", "{'goal':'deeper'}").put("when", "job-d\\n");
      rig.models.reply(
          saying("done-c").put("when", "job-c\\n"), deeper, deeper, saying("All done."));
      TurnOutcome outcome = rig.say("Go");

      JsonNode reports = rig.results().getFirst().output().path("results");
      assertThat(reports.findValuesAsString("status"))
          .containsExactly("completed", "completed", "completed", "stopped", "error");
      assertThat(outcome.usage().requests()).isEqualTo(9);
      assertThat(toolsOf(rig.models.requests().get(1)))
          .contains("echo")
          .doesNotContain("delegate_task", "memory_write");
      assertThat(rig.agent.sessions().recent(null, 10)).hasSize(1);
    }
  }

  @Test
  void filesMemoriesAndCompanionsShapeThePrompt() throws IOException {
    Path project = Files.createDirectories(folder.resolve("repo/sub"));
    Files.createDirectories(folder.resolve("repo/.git"));
    Files.writeString(folder.resolve("repo/agents.md"), "\ufeffUse tabs.\r\n");
    Files.createSymbolicLink(
        project.resolve("AGENTS.md"), Files.writeString(folder.resolve("private"), "Diary"));
    try (Rig rig = new Rig(folder, "display.personality", "concise")) {
      Files.writeString(rig.core.home().folder().resolve("SOUL.md"), "You are Ada.");
      List<String> moments = new CopyOnWriteArrayList<>();
      rig.hooks.add(
          new AgentHook() {
            @Override
            public Reaction on(Scene scene, AgentEvent moment) {
              moments.add(moment.getClass().getSimpleName());
              return new Reaction("It is raining.", "not today", List.of());
            }
          });
      rig.call("memory_write", Map.of("target", "user", "content", "Prefers linen")).orThrow();
      rig.call(
              "memory_write",
              Map.of(
                  "target",
                  "user",
                  "action",
                  "replace",
                  "old_text",
                  "linen",
                  "content",
                  "Prefers silk"))
          .orThrow();
      assertThat(rig.call("memory_write", Map.of("content", "token=abc123456789")).text())
          .contains("credential");
      rig.models.reply(calling("echo", "{'text':'a'}"), saying("Fine."));
      try (Conversation conversation =
          rig.agent.open(
              new ConversationOptions(
                  "cli",
                  project,
                  UserPrompter.ABSENT,
                  null,
                  null,
                  ConversationOptions.Limits.USUAL))) {
        conversation.say("Hello", _ -> {});
        assertThat(rig.agent.sessions().messages(conversation.id(), 0).getFirst().text())
            .isEqualTo("Hello");
      }
      assertThat(rig.models.lastBody())
          .contains(
              "You are Ada.",
              "Use tabs.",
              "few words",
              "Prefers silk",
              "Hello\\n\\nIt is raining.",
              "blocked this call: not today")
          .doesNotContain("Diary", "linen");
      assertThat(moments)
          .containsExactly(
              "SessionStart",
              "BeforeTurn",
              "BeforeRequest",
              "AfterRequest",
              "BeforeTool",
              "AfterTool",
              "BeforeRequest",
              "AfterRequest",
              "AfterTurn",
              "TurnEnd",
              "SessionFinalize");
    }
  }
}
