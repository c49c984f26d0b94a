package dev.selvedge.channels;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.Role;
import dev.selvedge.testkit.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpChannelsTest {
  @TempDir Path folder;
  private Line line;
  private JsonServer server;
  private Http http;

  @BeforeEach
  void open() throws Exception {
    line = new Line(folder);
    line.start();
    server =
        line.board.serve(
            "127.0.0.1", 0, key -> Optional.of(new JsonServer.Holder(key, Role.OPERATOR)));
    http = Http.to(server.url());
  }

  @AfterEach
  void stop() throws Exception {
    server.close();
    line.close();
  }

  @Test
  void aWebhookRunsOncePerSignedDeliveryWithNobodyToApprove() throws Exception {
    line.rig.set("channels.api", "true");
    // The example of GitHub's guide to validating deliveries.
    line.rig.core.secrets().put("webhook-ci", "It's a Secret to Everybody");
    Http signed =
        http.with(
            "X-Hub-Signature-256",
            "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17");
    line.call(
        "add_webhook",
        Map.of(
            "name",
            "ci",
            "prompt",
            "A {event}: {__raw__}",
            "events",
            List.of("push"),
            "deliver",
            "api:k/news"));
    line.rig.models.reply(calling("order", "{'text':'wool'}"), saying("Seen."));

    assertThat(http.post("/webhooks/ci", "Hello, World!").status()).isEqualTo(401);
    assertThat(signed.post("/webhooks/ci", "Hello, World?").status()).isEqualTo(401);
    assertThat(signed.post("/webhooks/other", "Hello, World!").status()).isEqualTo(404);
    assertThat(signed.post("/webhooks/ci", "x".repeat((1 << 20) + 1)).status()).isEqualTo(413);
    assertThat(
            signed
                .with("X-GitHub-Event", "star")
                .post("/webhooks/ci", "Hello, World!")
                .at("/status"))
        .isEqualTo("ignored");
    Http push = signed.with("X-GitHub-Event", "push").with("X-GitHub-Delivery", "1");
    assertThat(push.post("/webhooks/ci", "Hello, World!").status()).isEqualTo(202);
    assertThat(push.post("/webhooks/ci", "Hello, World!").at("/status")).isEqualTo("duplicate");

    assertThat(http.as("k").get("/v1/chats/news/messages?wait=60").at("/messages/0/text"))
        .startsWith("Seen.")
        .contains("nobody could be asked");
    assertThat(line.rig.models.lastBody()).contains("A push: Hello, World!");
    assertThat(line.rig.effects).isEmpty();
  }

  @Test
  void theApiNeedsAKeyAndItsSettingAndKeepsKeysApart() {
    String chat = "/v1/chats/c/messages";
    assertThat(http.post(chat, "{\"text\":\"hi\"}").status()).isEqualTo(401);
    assertThat(http.as("k").post(chat, "{\"text\":\"hi\"}").status()).isEqualTo(403);
    line.rig.set("channels.api", "true");
    line.rig.models.reply(
        calling("clarify", "{'question':'Which?','choices':['wool','silk']}"),
        saying("Silk it is."));
    for (int i = 0; i < 2; i++) {
      assertThat(http.as("k").post(chat, "{\"text\":\"buy\",\"id\":\"same\"}").status())
          .isEqualTo(202);
    }
    Http.Answer asked = http.as("k").get(chat + "?wait=60");
    assertThat(asked.at("/messages/0/text")).isEqualTo("Which?\n1. wool\n2. silk");
    String after = http.as("k").post(chat, "{\"text\":\"2\"}").at("/after");
    assertThat(http.as("k").get(chat + "?wait=60&after=" + after).at("/messages/0/text"))
        .isEqualTo("Silk it is.");
    assertThat(line.rig.models.lastBody())
        .containsOnlyOnce("\"buy\"")
        .contains("\"content\":\"silk\"");
    assertThat(http.as("other").get(chat).json().path("messages")).isEmpty();
    assertThat(http.as("k").get(chat + "?after=x").status()).isEqualTo(400);

    line.rig.models.reply(saying("Hello."), saying("Still here."));
    String hi = "{\"role\":\"user\",\"content\":\"hi\"}";
    assertThat(
            http.as("k")
                .post("/v1/chat/completions", "{\"messages\":[" + hi + "]}")
                .at("/choices/0/message/content"))
        .isEqualTo("Hello.");
    assertThat(
            http.as("k")
                .post(
                    "/v1/chat/completions",
                    "{\"stream\":true,\"messages\":[" + hi + "," + hi + "]}")
                .text())
        .contains("Still here.")
        .endsWith("data: [DONE]\n\n");
    assertThat(line.rig.models.lastBody()).contains("Hello.").doesNotContain("Silk it is");
  }
}
