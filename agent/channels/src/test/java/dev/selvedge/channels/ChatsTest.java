package dev.selvedge.channels;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.endless;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.store.Session;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Reaction;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.channels.access.SenderAllowlist;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.testkit.Servers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What holds on every channel, tried on Telegram. */
class ChatsTest {
  private static final String TOKEN = "1234:the-bots-own-token";
  private static final String SEND = ".*/sendMessage";

  @TempDir Path folder;
  private Line line;
  private final List<String> updates = new CopyOnWriteArrayList<>();

  /** Like Telegram after a crash, this resends every update to a poll without an offset. */
  @BeforeEach
  void fakeTelegram() throws Exception {
    line = new Line(folder);
    line.rig.set("channels.telegram.url", line.service.url());
    line.rig.set("channels.telegram.allow", "[1, 2]");
    line.rig.core.secrets().put("TELEGRAM_BOT_TOKEN", TOKEN);
    line.service.on(
        "/bot" + TOKEN + "/getMe", "{'ok':true,'result':{'id':99,'username':'loom_bot'}}");
    line.service.on(SEND, "{'ok':true}");
    line.service.on(
        ".*/getUpdates",
        request -> {
          FakeService.linger();
          return new FakeService.Answer(
              200,
              "{'ok':true,'result':"
                  + updates.stream().skip(request.body().path("offset").asLong()).toList()
                  + "}");
        });
  }

  @AfterEach
  void stop() throws Exception {
    line.close();
  }

  private void write(long chat, long user, String text) {
    updates.add(
        "{'update_id':%d,'message':{'message_id':%d,'from':{'id':%d,'first_name':'N'},'chat':{'id':%d,'type':'%s'},'text':'%s'}}"
            .formatted(
                updates.size(), updates.size(), user, chat, chat < 0 ? "group" : "private", text));
  }

  private List<String> sentTo(long chat, int count) throws InterruptedException {
    return Servers.eventually(
        () ->
            line.service.to(SEND).stream()
                .map(FakeService.Request::body)
                .filter(body -> body.path("chat_id").asString().equals(String.valueOf(chat)))
                .map(body -> body.path("text").asString())
                .toList(),
        texts -> texts.size() >= count);
  }

  @Test
  void aStrangerGetsOneCodeAndNoModelUntilPaired() throws Exception {
    write(7, 7, "hello");
    write(7, 7, "hello?");
    write(-5, 1, "@loom_bot groups are off");
    line.start();
    String offer = sentTo(7, 1).getFirst();
    line.service.await(".*/getUpdates", 2);
    assertThat(line.rig.models.requests()).isEmpty();
    assertThatThrownBy(
            () -> line.call("approve_pairing", Map.of("channel", "telegram", "code", "AAAAAAAA")))
        .hasMessageContaining("Nobody");

    line.call(
        "approve_pairing",
        Map.of(
            "channel",
            "Telegram",
            "code",
            offer.substring(offer.length() - 8).toLowerCase(Locale.ROOT)));
    line.rig.models.reply(saying("Welcome."));
    write(7, 7, "now?");
    assertThat(sentTo(7, 2)).containsExactly(offer, "Welcome.");

    line.call("revoke_pairing", Map.of("channel", "telegram", "user", "7"));
    assertThat(new SenderAllowlist(line.board.context).admits("telegram", "7")).isFalse();
    assertThat(line.log.toString()).doesNotContain(TOKEN);
  }

  @Test
  void twoChatsAtOnceShareNothingAndEachHasItsHooks() throws Exception {
    List<String> moments = new CopyOnWriteArrayList<>();
    Set<String> chats = ConcurrentHashMap.newKeySet();
    line.rig.hooks.add(
        new AgentHook() {
          @Override
          public Reaction on(Scene scene, AgentEvent moment) {
            chats.add(scene.chat());
            moments.add(
                scene.sessionId()
                    + " "
                    + scene.platform()
                    + " "
                    + moment.getClass().getSimpleName());
            return Reaction.NONE;
          }
        });
    // Each turn waits in `meet` for the other, so they must run at once.
    line.rig.models.reply(
        calling("meet", "{'text':'a'}").put("when", "apples"),
        calling(
                "meet",
                "{'text':'b'}",
                "session_search",
                "{'query':'fruit'}",
                "send_message",
                "{'to':'telegram:1','text':'psst'}")
            .put("when", "pears"),
        saying("Red.").put("when", "apples"),
        saying("Green.").put("when", "pears"));
    write(1, 1, "fruit: apples");
    write(2, 2, "fruit: pears");
    line.start();
    assertThat(sentTo(2, 1)).containsExactly("Green.");
    assertThat(sentTo(1, 1)).containsExactly("Red.");
    assertThat(line.rig.models.requests())
        .noneMatch(
            request ->
                request.toString().contains("apples") && request.toString().contains("pears"))
        .anyMatch(request -> request.toString().contains("A chat can write only to itself"))
        .noneMatch(request -> request.at("/body/tools").toString().contains("memory_read"));
    assertThat(line.rig.agent.sessions().recent(null, 9))
        .extracting(Session::folder)
        .doesNotHaveDuplicates()
        .hasSize(2);

    String first = line.board.inbox.conversationOf(new ChatAddress("telegram", "1")).orElseThrow();
    write(1, 1, "/new@loom_bot");
    sentTo(1, 2);
    String second = line.board.inbox.conversationOf(new ChatAddress("telegram", "1")).orElseThrow();
    assertThat(moments)
        .containsSubsequence(
            first + " telegram SessionStart",
            first + " telegram TurnEnd",
            first + " telegram SessionFinalize",
            second + " telegram SessionReset");
    assertThat(moments).filteredOn(moment -> moment.endsWith("SessionFinalize")).hasSize(1);
    assertThat(chats).hasSize(2).doesNotContain("");
  }

  @Test
  void onlyTheAskerCanApproveAndOtherWordsRefuse() throws Exception {
    line.rig.set("channels.groups", "mention");
    line.rig.models.reply(
        calling("order", "{'text':'wool'}"),
        calling("order", "{'text':'silk'}"),
        saying("Wool only."),
        saying("Linen, then."));
    write(-5, 1, "@loom_bot buy yarn");
    line.start();
    assertThat(sentTo(-5, 1).getFirst()).startsWith("Order wool?").endsWith("Reply yes or no.");
    write(-5, 2, "no");
    write(-5, 1, "Yes!");
    assertThat(sentTo(-5, 2).getLast()).startsWith("Order silk?");
    write(-5, 2, "yes");
    write(-5, 1, "rather linen");
    assertThat(sentTo(-5, 4)).endsWith("Wool only.", "Linen, then.");
    assertThat(line.rig.effects).containsExactly("wool");
  }

  @Test
  void aRestartNeitherDropsNorRepeats() throws Exception {
    line.rig.models.reply(saying("One."), calling("echo", "{'text':'half done'}"), endless());
    write(1, 1, "first");
    write(1, 1, "second");
    line.start();
    Servers.eventually(() -> line.rig.models.requests().size(), count -> count == 3);
    sentTo(1, 1);
    line.stop();

    write(1, 1, "third, while it is down");
    line.service.on(SEND, _ -> new FakeService.Answer(503, "<html>"));
    line.rig.models.reply(saying("Two."), saying("Three."));
    line.start();
    line.awaitLog("a message waits");
    Servers.eventually(
        () ->
            line.board.inbox.waitingIn(new ChatAddress("telegram", "1")) == 0
                && line.rig.models.requests().size() == 5,
        done -> done);
    line.stop();

    line.service.requests.clear();
    line.service.on(SEND, "{'ok':true}");
    line.start();
    assertThat(sentTo(1, 2)).containsExactly("Two.", "Three.");
    assertThat(line.rig.models.lastBody())
        .containsOnlyOnce("\"first\"")
        .containsOnlyOnce("\"second\"")
        .containsOnlyOnce("echo: half done")
        .containsOnlyOnce("was restarted");
    assertThat(line.rig.models.requests()).hasSize(5);
  }

  @Test
  void aLongReplyIsSplitAndWaitsAsLongAsItIsTold() throws Exception {
    List<Long> times = new CopyOnWriteArrayList<>();
    line.service.on(
        SEND,
        _ -> {
          times.add(System.nanoTime());
          return times.size() == 1
              ? new FakeService.Answer(429, "{'ok':false,'parameters':{'retry_after':2}}")
              : new FakeService.Answer(200, "{'ok':true}");
        });
    JsonNode sent =
        line.call(
            "send_message",
            Map.of("to", "telegram:1", "text", "a".repeat(3_000) + "\n\n" + "b".repeat(3_000)));
    assertThat(sent.path("delivered").asBoolean()).isTrue();
    assertThat(sentTo(1, 3))
        .containsExactly("a".repeat(3_000), "a".repeat(3_000), "b".repeat(3_000));
    assertThat(Duration.ofNanos(times.get(1) - times.get(0)))
        .isGreaterThanOrEqualTo(Duration.ofMillis(1_900));

    line.service.on(
        SEND,
        _ -> new FakeService.Answer(400, "{'description':'chat not found for " + TOKEN + "'}"));
    assertThatThrownBy(() -> line.call("send_message", Map.of("to", "telegram:8", "text", "hi")))
        .hasMessageContaining("chat not found")
        .hasMessageNotContaining(TOKEN);
  }

  @Test
  void stopEndsATurnAndASecondSwitchboardIsRefused() throws Exception {
    line.rig.models.reply(endless());
    write(1, 1, "talk");
    line.start();
    Servers.eventually(() -> line.rig.models.requests().size(), count -> count == 1);
    write(1, 1, "/stop");
    assertThat(sentTo(1, 1)).containsExactly("Stopped.");
    assertThatThrownBy(
            () ->
                new ChannelManager(line.rig.agent, null, ConversationOptions.Limits.USUAL, _ -> {}))
        .hasMessageContaining("running already");
  }

  @Test
  void aScheduleMadeInAChatRunsOnceForAllThatItMissedAndAnswersThere() throws Exception {
    line.call("schedule_prompt", Map.of("when", "0 9 * * *", "prompt", "the owner's own"));
    line.rig.models.reply(
        calling("schedule_prompt", "{'when':'every 5m','prompt':'Check the dye'}"),
        calling("list_schedules", "{}"),
        saying("Set."),
        saying("The dye is ready."));
    write(1, 1, "keep an eye on the dye");
    line.start();
    assertThat(sentTo(1, 1).getFirst()).contains("every 5m", "Check the dye");
    write(1, 1, "y");
    sentTo(1, 2);
    assertThat(line.rig.models.lastBody()).doesNotContain("owner's own");

    line.rig
        .core
        .database()
        .update("UPDATE channel_schedule SET next_at = next_at - 3600000 WHERE owner <> ''");
    assertThat(sentTo(1, 3).getLast()).isEqualTo("The dye is ready.");
    assertThat(line.rig.models.requests()).hasSize(4);
    assertThat(line.rig.models.lastBody()).contains("Check the dye").doesNotContain("keep an eye");
    assertThat(line.call("list_schedules", Map.of()).path("schedules"))
        .hasSize(2)
        .allMatch(each -> Instant.parse(each.path("next_at").asString()).isAfter(Instant.now()));
  }
}
