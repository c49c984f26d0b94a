package dev.selvedge.channels;

import static dev.selvedge.channels.FakeService.quoted;
import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.user.GreenMailUser;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.selvedge.testkit.Servers;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.java_websocket.WebSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each service's own protocol. */
class ServicesTest {
  @TempDir Path folder;
  private Line line;
  private FakeService service;

  @BeforeEach
  void open() throws Exception {
    line = new Line(folder);
    service = line.service;
  }

  @AfterEach
  void stop() throws Exception {
    line.close();
  }

  private void setUp(String channel, String allowed, String... secrets) {
    line.rig.set("channels." + channel + ".url", service.url());
    line.rig.set("channels." + channel + ".allow", allowed);
    line.rig.set("channels.groups", "mention");
    Stream.of(secrets).forEach(name -> line.rig.core.secrets().put(name, "value-of-" + name));
  }

  @Test
  void slackIsAcknowledgedAnswersAMentionOnceAndFetchesWhatItMissed() throws Exception {
    setUp("slack", "U1", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN");
    service.on("/auth.test", "{'ok':true,'user_id':'UB','user':'loom'}");
    service.on("/apps.connections.open", "{'ok':true,'url':'" + service.socketUrl() + "'}");
    service.on("/chat.postMessage", "{'ok':true}");
    service.on(
        "/conversations.replies",
        "{'ok':true,'messages':[{'type':'message','user':'U1','ts':'4000000000.2','thread_ts':'100.1','text':'<@UB>"
            + " missed'},{'type':'message','bot_id':'B','user':'UB','ts':'100.3','text':'<@UB>'}]}");
    line.rig.models.reply(saying("**Hello** <!channel> & all"), saying("Caught up."));
    line.start();
    WebSocket socket = service.nextSocket();
    for (String type : List.of("message", "app_mention")) {
      socket.send(
          quoted(
              "{'type':'events_api','envelope_id':'%s','payload':{'event':{'type':'%s','user':'U1','channel':'C1','ts':'100.1','text':'<@UB> is 1 &lt; 2?'}}}"
                  .formatted(type, type)));
      assertThat(service.nextFrame().path("envelope_id").asString()).isEqualTo(type);
    }
    FakeService.Request reply = service.await("/chat.postMessage", 1).getFirst();
    assertThat(reply.authorization()).isEqualTo("Bearer value-of-SLACK_BOT_TOKEN");
    assertThat(reply.body().toString())
        .contains(
            quoted("'channel':'C1'"),
            quoted("'thread_ts':'100.1'"),
            "\"*Hello* &lt;!channel&gt; &amp; all");
    assertThat(service.to("/apps.connections.open").getFirst().authorization())
        .endsWith("APP_TOKEN");

    socket.send(quoted("{'type':'disconnect'}"));
    assertThat(service.await("/chat.postMessage", 2).getLast().body().path("text").asString())
        .isEqualTo("Caught up.");
    assertThat(line.rig.models.lastBody()).containsOnlyOnce("is 1 < 2?").contains("missed");
  }

  @Test
  void slackFindsNewChatsThatBeganWhileItWasDown() throws Exception {
    setUp("slack", "U1", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN");
    service.on("/auth.test", "{'ok':true,'user_id':'UB','user':'loom'}");
    service.on("/apps.connections.open", "{'ok':true,'url':'" + service.socketUrl() + "'}");
    service.on("/chat.postMessage", "{'ok':true}");
    line.start();
    service.nextSocket().send(quoted("{'envelope_id':'e'}"));
    service.nextFrame();
    line.stop();

    String said = "{'type':'message','user':'U1','ts':'%s','text':'%s'%s}";
    service.on(
        "/users.conversations",
        request ->
            service.to("/users.conversations").size() == 1
                ? new FakeService.Answer(429, "{'retry_after':0.05}")
                : new FakeService.Answer(
                    200,
                    request.query().contains("types=im")
                        ? "{'ok':true,'channels':[{'id':'D1'}]}"
                        : request.query().contains("public")
                            ? "{'ok':true,'channels':[{'id':'C1'}]}"
                            : "{'ok':false,'error':'missing_scope'}"));
    service.on(
        "/conversations.history",
        request ->
            new FakeService.Answer(
                200,
                request.query().contains("C1")
                    ? "{'ok':true,'messages':["
                        + said.formatted("100.1", "<@UB> ancient", ",'latest_reply':'4000000003.0'")
                        + "]}"
                    : request.query().contains("cursor=more")
                        ? "{'ok':true,'messages':["
                            + said.formatted("4000000001.0", "first words", "")
                            + "]}"
                        : "{'ok':true,'response_metadata':{'next_cursor':'more'},'messages':["
                            + said.formatted("4000000002.0", "second words", "")
                            + "]}"));
    service.on(
        "/conversations.replies",
        "{'ok':true,'messages':["
            + said.formatted("4000000003.0", "<@UB> in a thread", ",'thread_ts':'100.1'")
            + "]}");
    line.rig.models.reply(saying("One."), saying("Two."), saying("Three."));
    line.start();
    assertThat(service.await("/chat.postMessage", 3))
        .extracting(request -> request.body().path("channel").asString())
        .containsExactlyInAnyOrder("D1", "D1", "C1");
    assertThat(line.rig.models.requests().toString())
        .containsSubsequence("first words", "second words")
        .contains("in a thread")
        .doesNotContain("ancient");
    line.awaitLog("missing_scope");
  }

  @Test
  void discordFindsNewChatsThatBeganWhileItWasDown() throws Exception {
    setUp("discord", "11", "DISCORD_BOT_TOKEN");
    service.on("/gateway/bot", "{'url':'" + service.socketUrl() + "'}");
    String ready = quoted("{'op':0,'s':1,'t':'READY','d':{'session_id':'S','user':{'id':'9'}}}");
    line.start();
    WebSocket socket = service.nextSocket();
    socket.send(ready);
    socket.send(quoted("{'op':1}"));
    service.nextFrame();
    line.stop();

    String later = "8000000000000000000";
    service.on("/users/@me/channels", "{'id':'5','last_message_id':'" + later + "'}");
    service.on("/users/@me/guilds", "[{'id':'1'}]");
    service.on(
        "/guilds/1/channels",
        "[{'id':'6','last_message_id':'" + later + "'},{'id':'7','last_message_id':'70'}]");
    service.on("/guilds/1/threads/active", "{'threads':[]}");
    service.on("/channels/5", "{}");
    service.on("/channels/6", "{'guild_id':'1'}");
    String said =
        "[{'id':'%s','channel_id':'%s','author':{'id':'11'},'mentions':[%s],'content':'%s'}]";
    service.on("/channels/5/messages", said.formatted(later, "5", "", "in private"));
    service.on("/channels/6/messages", said.formatted(later, "6", "{'id':'9'}", "in public"));
    line.rig.models.reply(saying("One."), saying("Two."));
    line.start();
    service.nextSocket().send(ready);
    Servers.eventually(() -> line.rig.models.requests().size(), count -> count == 2);
    assertThat(line.rig.models.requests().toString()).contains("in private", "in public");
    assertThat(service.to("/users/@me/channels").getFirst().body().path("recipient_id").asString())
        .isEqualTo("11");
    assertThat(service.to("/channels/7.*")).isEmpty();
  }

  @Test
  void discordGetsItsUserAgentAndIsTriedAgainAfterA403() throws Exception {
    setUp("discord", "11", "DISCORD_BOT_TOKEN");
    service.on(
        "/gateway/bot",
        _ ->
            service.to("/gateway/bot").size() == 1
                ? new FakeService.Answer(403, "{'message':'internal network error'}")
                : new FakeService.Answer(200, "{'url':'" + service.socketUrl() + "'}"));
    line.start();
    service.nextSocket();
    assertThat(service.requests)
        .hasSize(2)
        .allMatch(request -> request.agent().matches("DiscordBot \\(pkg:npm/selvedge, \\d\\S+\\)"));
  }

  @Test
  void telegramTellsOfPrivacyModeAndGetsPlainTextWhereItRefusesFormatting() throws Exception {
    setUp("telegram", "11", "TELEGRAM_BOT_TOKEN");
    service.on(
        ".*/getMe", "{'result':{'id':9,'username':'loom','can_read_all_group_messages':false}}");
    service.on(
        ".*/getUpdates",
        _ -> {
          FakeService.linger();
          return new FakeService.Answer(
              200,
              "{'result':[{'update_id':1,'message':{'message_id':1,'from':{'id':11},'chat':{'id':11,'type':'private'},'text':'hi'}}]}");
        });
    service.on(
        ".*/sendMessage",
        request ->
            request.body().has("parse_mode")
                ? new FakeService.Answer(
                    400, "{'description':'Bad Request: cannot parse entities'}")
                : new FakeService.Answer(200, "{}"));
    line.rig.models.reply(calling("order", "{'text':'*.log and *.tmp'}"));
    line.start();
    line.awaitLog("/setprivacy");
    List<FakeService.Request> tries = service.await(".*/sendMessage", 2);
    assertThat(tries.getFirst().body().path("text").asString())
        .startsWith("<pre>Order *.log and *.tmp?</pre>");
    assertThat(tries.getLast().body().path("text").asString()).contains("Order *.log and *.tmp?");
  }

  @Test
  void discordIdentifiesBeatsResumesAndStopsAtAFatalCode() throws Exception {
    setUp("discord", "11", "DISCORD_BOT_TOKEN");
    service.on("/gateway/bot", "{'url':'" + service.socketUrl() + "'}");
    service.on(
        "/channels/5/messages",
        _ ->
            service.to("/channels/5/messages").size() == 1
                ? new FakeService.Answer(429, "{'retry_after':0.05}")
                : new FakeService.Answer(200, "{}"));
    line.rig.models.reply(saying("Hi @everyone"));
    line.start();
    WebSocket socket = service.nextSocket();
    socket.send(quoted("{'op':10,'d':{'heartbeat_interval':2000000000}}"));
    assertThat(service.nextFrame().toString())
        .contains(quoted("'op':2"), "value-of-DISCORD_BOT_TOKEN", "37377");
    socket.send(
        quoted(
            "{'op':0,'s':1,'t':'READY','d':{'session_id':'S','resume_gateway_url':'"
                + service.socketUrl()
                + "','user':{'id':'9','username':'loom'}}}"));
    socket.send(
        quoted(
            "{'op':0,'s':2,'t':'MESSAGE_CREATE','d':{'id':'70','channel_id':'5','guild_id':'1','author':{'id':'11'},'content':'not"
                + " for the bot'}}"));
    socket.send(
        quoted(
            "{'op':0,'s':3,'t':'MESSAGE_CREATE','d':{'id':'71','channel_id':'5','guild_id':'1','author':{'id':'11'},'mentions':[{'id':'9'}],'content':'<@9>"
                + " hi'}}"));
    List<FakeService.Request> tries = service.await("/channels/5/messages", 2);
    assertThat(tries.getLast()).isEqualTo(tries.getFirst());
    assertThat(tries.getLast().authorization()).startsWith("Bot ");
    assertThat(tries.getLast().body().toString())
        .contains("Hi @everyone", quoted("'allowed_mentions':{'parse':[]}"), "enforce_nonce");
    assertThat(line.rig.models.lastBody()).doesNotContain("not for the bot");

    socket.send(quoted("{'op':7}"));
    socket = service.nextSocket();
    socket.send(quoted("{'op':10,'d':{'heartbeat_interval':1000}}"));
    assertThat(service.nextFrame().toString())
        .contains(quoted("'op':6"), quoted("'session_id':'S','seq':3"));
    assertThat(service.nextFrame().toString()).isEqualTo(quoted("{'op':1,'d':3}"));
    // That beat goes unanswered, so the connection counts as dead.
    service.nextSocket().close(4014);
    line.awaitLog("Message Content intent");
  }

  @Test
  void matrixSkipsHistoryJoinsFillsAGapAndSaysThatItCannotDecrypt() throws Exception {
    setUp("matrix", "@ann:x", "MATRIX_ACCESS_TOKEN");
    String said =
        "{'type':'m.room.message','sender':'@ann:x','event_id':'$%s','content':{'msgtype':'m.text','body':'%<s'}}";
    String invited =
        "{'invite_state':{'events':[{'state_key':'@loom:x','sender':'%s','content':{}}]}}";
    service.on(".*/whoami", "{'user_id':'@loom:x'}");
    service.on(".*/join/.*", "{}");
    service.on(".*/send/.*", "{}");
    service.on(".*/joined_members", "{'joined':{'@ann:x':{},'@loom:x':{}}}");
    service.on(".*/messages", "{'chunk':[" + said.formatted("earlier") + "]}");
    service.on(
        ".*/sync",
        request -> {
          FakeService.linger();
          return new FakeService.Answer(
              200,
              !request.query().contains("since=")
                  ? "{'next_batch':'a','rooms':{'invite':{'!new:x':%s,'!spam:x':%s},'join':{'!r:x':{'timeline':{'events':[%s]}}}}}"
                      .formatted(
                          invited.formatted("@ann:x"),
                          invited.formatted("@eve:x"),
                          said.formatted("ancient"))
                  : request.query().endsWith("since=a")
                      ? "{'next_batch':'b','rooms':{'join':{'!r:x':{'timeline':{'limited':true,'prev_batch':'p','events':[%s]}},'!e:x':{'timeline':{'events':[{'type':'m.room.encrypted','sender':'@ann:x','event_id':'$e','content':{'ciphertext':'x'}}]}}}}}"
                          .formatted(said.formatted("later"))
                      : "{'next_batch':'b'}");
        });
    line.rig.models.reply(saying("One."), saying("Two."));
    line.start();
    assertThat(service.await(".*/!r:x/send/m.room.message/\\w+", 2))
        .extracting(request -> request.body().path("body").asString())
        .containsExactly("One.", "Two.");
    assertThat(line.rig.models.lastBody())
        .containsSubsequence("\"earlier\"", "One.", "\"later\"")
        .doesNotContain("ancient");
    assertThat(service.await(".*/!e:x/send/.*", 1).getFirst().body().toString())
        .contains("encryption");
    assertThat(service.to(".*/join/.*"))
        .extracting(FakeService.Request::path)
        .containsExactly("/_matrix/client/v3/join/!new:x");
  }

  @Test
  void mailIsAnsweredInItsThreadAndOnlyFromAProvenPerson() throws Exception {
    GreenMail server =
        new GreenMail(
            Stream.of("smtp", "imap")
                .map(protocol -> new ServerSetup(0, "127.0.0.1", protocol).dynamicPort())
                .peek(setup -> setup.setServerStartupTimeout(60_000))
                .toArray(ServerSetup[]::new));
    server.start();
    try {
      GreenMailUser box = server.setUser("loom@example.org", "loom@example.org", "wool-and-warp");
      line.rig.set("channels.email.address", "loom@example.org");
      line.rig.set("channels.email.imap", "imap://127.0.0.1:" + server.getImap().getPort());
      line.rig.set("channels.email.smtp", "smtp://127.0.0.1:" + server.getSmtp().getPort());
      line.rig.set("channels.email.allow", "Ann@example.com");
      line.rig.set("channels.email.authserv_id", "mx.example.org");
      line.rig.set("channels.email.poll", "0.1");
      line.rig.core.secrets().put("EMAIL_PASSWORD", "wool-and-warp");
      String proven =
          "Authentication-Results: mx.example.org; dmarc=pass (p=REJECT) header.from=example.com\n";
      box.deliver(mail(proven, "from before the first start"));
      line.start();
      line.awaitLog("email: connected");
      line.stop();

      box.deliver(
          mail(
              "Authentication-Results: mx.example.org; dmarc=fail header.from=example.com\n"
                  + proven,
              "forged"));
      box.deliver(mail(proven.replace("mx.example.org", "mx.forger.test"), "self-attested"));
      box.deliver(mail(proven + "Auto-Submitted: auto-replied\n", "out of office"));
      box.deliver(
          mail(
              proven
                  + "Message-ID: <1@example.com>\n"
                  + "Content-Type: text/html; charset=ISO-8859-1\n"
                  + "Content-Transfer-Encoding: quoted-printable\n",
              "<p>Caf=E9 &amp; wool?</p><blockquote>quoted before</blockquote>"));
      line.rig.models.reply(saying("Oui, café."));
      line.start();
      MimeMessage reply =
          Servers.eventually(
              () -> server.getReceivedMessagesForDomain("ann@example.com"), all -> all.length > 0)[
              0];
      assertThat(reply.getSubject()).isEqualTo("Re: Yarn");
      assertThat(reply.getHeader("In-Reply-To")).containsExactly("<1@example.com>");
      assertThat(reply.getContent().toString().strip()).isEqualTo("Oui, café.");
      assertThat(line.rig.models.requests()).hasSize(1);
      assertThat(line.rig.models.lastBody())
          .contains("Yarn\\n\\nCafé & wool?")
          .doesNotContain("quoted before");
      line.stop();
    } finally {
      server.stop();
    }
  }

  private static MimeMessage mail(String headers, String body) throws Exception {
    return new MimeMessage(
        null,
        new ByteArrayInputStream(
            (headers
                    + "From: Ann <ann@example.com>\nTo: loom@example.org\nSubject: Yarn\n\n"
                    + body)
                .replace("\n", "\r\n")
                .getBytes(UTF_8)));
  }
}
