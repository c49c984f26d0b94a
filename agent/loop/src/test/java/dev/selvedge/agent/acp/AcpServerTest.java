package dev.selvedge.agent.acp;

import static dev.selvedge.testkit.MockModels.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.Rig;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.formats.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class AcpServerTest {
  @TempDir Path folder;

  /** The answers to these requests, each a method and its parameters. */
  private static List<JsonNode> serve(Rig rig, String... requests) {
    StringBuilder lines = new StringBuilder();
    for (int i = 0; i < requests.length; i += 2) {
      lines.append(
          "{'jsonrpc':'2.0','id':%d,'method':'%s','params':%s}\n"
              .formatted(i, requests[i], requests[i + 1]));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new AcpServer(
            rig.agent, null, ConversationOptions.Limits.USUAL, new PrintStream(out, true, UTF_8))
        .serve(new ByteArrayInputStream(lines.toString().replace('\'', '"').getBytes(UTF_8)));
    return out.toString(UTF_8)
        .lines()
        .map(line -> Json.parse(line, "A line"))
        .filter(line -> line.has("id"))
        .toList();
  }

  @Test
  void anEditorWithATerminalIsOfferedSetUpAndToldThatItIsNeeded() {
    try (Rig rig = new Rig(folder, "model.default", "")) {
      List<JsonNode> answers =
          serve(
              rig,
              "initialize",
              "{}",
              "initialize",
              "{'clientCapabilities':{'auth':{'terminal':true}}}",
              "session/new",
              "{'cwd':'" + folder + "'}");
      assertThat(answers.get(0).at("/result/authMethods")).isEmpty();
      assertThat(answers.get(1).at("/result/authMethods/0/args/0").asString()).isEqualTo("--setup");
      assertThat(answers.get(2).at("/error/code").asInt()).isEqualTo(-32000);
    }
  }

  @Test
  void modesAreOfferedAndWhatIsNoImageIsRefused() {
    try (Rig rig = new Rig(folder, "tools.mode", "review")) {
      rig.models.reply(saying("Hello."));
      String session = "{'sessionId':'" + rig.say("Hi").session() + "',";
      List<JsonNode> answers =
          serve(
              rig,
              "session/resume",
              session + "'cwd':'" + folder + "'}",
              "session/set_mode",
              session + "'modeId':'plan'}",
              "session/set_mode",
              session + "'modeId':'wild'}",
              "session/prompt",
              session + "'prompt':[{'type':'image','data':'AAAA'}]}");
      assertThat(answers.get(0).at("/result/modes/currentModeId").asString()).isEqualTo("review");
      assertThat(answers.get(1).has("result")).isTrue();
      assertThat(answers.get(2).at("/error/message").asString()).contains("plan");
      assertThat(answers.get(3).at("/error/message").asString()).contains("PNG");
    }
  }
}
