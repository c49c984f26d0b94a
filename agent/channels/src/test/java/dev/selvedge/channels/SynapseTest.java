package dev.selvedge.channels;

import static dev.selvedge.testkit.MockModels.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.IsolatedServer;
import dev.selvedge.testkit.Servers;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The Matrix channel against a real homeserver. */
class SynapseTest {
  private static final String API = "/_matrix/client/v3";
  private static final String SETTINGS =
      """
      server_name: loom.test
      report_stats: false
      trusted_key_servers: []
      federation_domain_whitelist: []
      signing_key: ed25519 a AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
      macaroon_secret_key: for-this-test-alone
      database: {name: sqlite3, args: {database: ":memory:"}}
      listeners: [{path: "SOCKET", type: http, resources: [{names: [client]}]}]
      enable_registration: true
      enable_registration_without_verification: true
      bcrypt_rounds: 4
      rc_message: {per_second: 1000, burst_count: 1000}
      """;

  @TempDir Path folder;

  private static String register(IsolatedServer server, String name) {
    // On a socket file Synapse knows a client only by this header.
    return Http.to(server.url())
        .with("X-Forwarded-For", "127.0.0.1")
        .post(
            API + "/register",
            FakeService.quoted(
                "{'username':'" + name + "','password':'wool','auth':{'type':'m.login.dummy'}}"))
        .success()
        .path("access_token")
        .asString();
  }

  private static void say(Http user, String room, String content) {
    assertThat(
            user.send(
                    "PUT",
                    room + "/send/m.room.message/" + UUID.randomUUID(),
                    FakeService.quoted(content))
                .status())
        .isEqualTo(200);
  }

  private static List<JsonNode> awaitReplies(Http user, String room, int count)
      throws InterruptedException {
    return Servers.eventually(
        () ->
            user.get(room + "/messages?dir=f&limit=500")
                .json()
                .path("chunk")
                .valueStream()
                .filter(
                    event ->
                        event.path("sender").asString().startsWith("@loom")
                            && event.at("/content/body").isString())
                .map(event -> event.path("content"))
                .toList(),
        replies -> replies.size() >= count);
  }

  private static String openRoom(Http user, String options) throws InterruptedException {
    String room =
        API
            + "/rooms/"
            + URLEncoder.encode(
                user.post(API + "/createRoom", FakeService.quoted(options)).at("/room_id"), UTF_8);
    Servers.eventually(
        () -> user.get(room + "/joined_members").text(), members -> members.contains("@loom"));
    return room;
  }

  @Test
  void itJoinsAnswersInHtmlHearsMentionsAndCatchesUpAfterARestart() throws Exception {
    String program = Checkout.program("synapse_homeserver").toString();
    Path socket = folder.resolve("synapse.sock");
    Path settings =
        Files.writeString(
            folder.resolve("synapse.yaml"), SETTINGS.replace("SOCKET", socket.toString()));
    try (IsolatedServer server =
            new IsolatedServer(
                List.of(program, "-c", settings.toString()),
                socket,
                "/_matrix/client/versions",
                "versions");
        Line line = new Line(Files.createDirectory(folder.resolve("home")))) {
      Http ann = Http.to(server.url()).as(register(server, "ann"));
      Http bob = Http.to(server.url()).as(register(server, "bob"));
      line.rig.core.secrets().put("MATRIX_ACCESS_TOKEN", register(server, "loom"));
      line.rig.set("channels.matrix.url", server.url());
      line.rig.set("channels.matrix.allow", "@ann:loom.test");
      line.rig.set("channels.groups", "mention");
      line.rig.models.reply(saying("It is **wool**."), saying("Heard."), saying("Caught up."));
      line.start();
      line.awaitLog("connected as @loom:loom.test");

      String direct = openRoom(ann, "{'is_direct':true,'invite':['@loom:loom.test']}");
      say(ann, direct, "{'msgtype':'m.text','body':'What is it?'}");
      assertThat(awaitReplies(ann, direct, 1).getFirst().path("formatted_body").asString())
          .isEqualTo("<p>It is <b>wool</b>.</p>");

      String group = openRoom(ann, "{'preset':'public_chat','invite':['@loom:loom.test']}");
      bob.post(group + "/join", "{}");
      String mention =
          "{'msgtype':'m.text','body':'%s','m.mentions':{'user_ids':['@loom:loom.test']}}";
      say(ann, group, "{'msgtype':'m.text','body':'among ourselves'}");
      say(bob, group, mention.formatted("from a stranger"));
      say(ann, group, mention.formatted("for the agent"));
      awaitReplies(ann, group, 1);
      assertThat(line.rig.models.lastBody())
          .contains("for the agent")
          .doesNotContain("among ourselves", "from a stranger");

      // More than one batch holds comes while it is down.
      line.stop();
      say(ann, direct, "{'msgtype':'m.text','body':'while you were away'}");
      for (int i = 0; i < 55; i++) {
        say(ann, direct, "{'msgtype':'m.notice','body':'noise'}");
      }
      line.start();
      assertThat(awaitReplies(ann, direct, 2))
          .extracting(reply -> reply.path("body").asString())
          .containsExactly("It is **wool**.", "Caught up.");
      assertThat(line.rig.models.lastBody()).containsOnlyOnce("while you were away");
    }
  }
}
