package dev.selvedge.agent.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.agent.Rig;
import dev.selvedge.api.Resources;
import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.IsolatedServer;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * llama.cpp's server with a small model, in each dialect that it serves. The model is too small to
 * be wise, so only the protocol is asserted.
 */
class RealModelTest {
  private static final int WINDOW = 2_048;
  private static final List<Message> STORY =
      List.of(new Message.User("Tell a long story about a weaver."));

  private static IsolatedServer server;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path scratch) throws Exception {
    String program = Checkout.program("llama-server").toString();
    String model = System.getenv().getOrDefault("TEST_MODEL_FILE", "");
    Checkout.need(
        Files.isRegularFile(Path.of(model)), "TEST_MODEL_FILE names no model (.ci/run makes one)");
    Path socket = scratch.resolve("llama.sock");
    Path template =
        Files.writeString(
            scratch.resolve("tools.jinja"), Resources.text(RealModelTest.class, "tools.jinja"));
    server =
        new IsolatedServer(
            List.of(
                program,
                "--offline",
                "--no-webui",
                "--jinja",
                "--host",
                socket.toString(),
                "--model",
                model,
                "--alias",
                "small",
                "--ctx-size",
                String.valueOf(WINDOW),
                "--parallel",
                "1",
                "--threads",
                "1",
                "--temp",
                "0",
                "--chat-template-file",
                template.toString()),
            socket,
            "/health",
            "\"ok\"");
  }

  @AfterAll
  static void stop() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  private Rig rig(String wire) {
    return new Rig(
        folder,
        "providers.llama.base_url",
        server.url() + "/v1",
        "providers.llama.wire",
        wire,
        "model.default",
        "llama/small",
        "model.retries",
        "0");
  }

  private static ModelReply ask(
      Rig rig,
      List<Message> messages,
      int tokens,
      Model.Observer observer,
      Cancellation cancellation) {
    return rig.agent
        .models()
        .chosen(null)
        .ask(
            new ModelRequest("Be brief.", messages, List.of(), tokens, null, false),
            observer,
            cancellation);
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "anthropic"})
  void itStreamsCountsAndSaysThatItWasCut(String wire) {
    List<String> pieces = new ArrayList<>();
    try (Rig rig = rig(wire)) {
      ModelReply reply =
          ask(
              rig,
              STORY,
              8,
              new Model.Observer() {
                @Override
                public void text(String piece) {
                  pieces.add(piece);
                }
              },
              new Cancellation());
      assertThat(pieces).hasSizeGreaterThan(3);
      assertThat(reply.message().text()).isEqualTo(String.join("", pieces));
      assertThat(reply.finish()).isEqualTo(ModelReply.Finish.LENGTH);
      assertThat(reply.usage().outputTokens()).isEqualTo(8);
      assertThat(reply.usage().inputTokens()).isBetween(20L, 40L);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "anthropic"})
  void setUpGetsAToolCallReturnsItsResultAndNoticesTheSmallWindow(String wire) {
    try (Rig rig = rig(wire)) {
      assertThat(rig.call("set_up_agent", Map.of("test", true)).text())
          .contains("calls tools, but", "only 2,048 tokens");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "anthropic"})
  void cancellingFreesTheServer(String wire) throws InterruptedException {
    try (Rig rig = rig(wire)) {
      Cancellation cancellation = new Cancellation();
      Model.Observer impatient =
          new Model.Observer() {
            @Override
            public void text(String piece) {
              cancellation.cancel();
            }
          };
      assertThatThrownBy(() -> ask(rig, STORY, 1_500, impatient, cancellation))
          .hasMessageContaining("cancelled");
      JsonNode slot =
          Servers.eventually(
              () -> Http.to(server.url()).get("/slots").json().path(0),
              each -> !each.path("is_processing").asBoolean());
      assertThat(slot.findValue("n_decoded").asInt()).isLessThan(100);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "anthropic"})
  void anOverflowIsKnownForOne(String wire) {
    try (Rig rig = rig(wire)) {
      assertThatThrownBy(() -> rig.say("word ".repeat(WINDOW)))
          .isInstanceOfSatisfying(
              ToolError.class,
              e -> assertThat(RequestFailure.of(e).overflow()).as(e.getMessage()).isTrue());
    }
  }
}
