package dev.selvedge.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.mcp.protocol.JsonRpcMessages;
import dev.selvedge.testkit.Fuzzing;
import io.modelcontextprotocol.modern.McpException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Any stream is cut into bounded lines, each of which is a message or gets an answer. */
public class FramingFuzzTest {
  private static final int LIMIT = 300;

  public static void fuzzerTestOneInput(byte[] input) {

    LineReader lines = new LineReader(new ByteArrayInputStream(input), LIMIT);
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        assertThat(line).hasSizeBetween(1, LIMIT + 1).doesNotContain('\n');
        answer(line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void answer(byte[] line) {
    JsonNode answer;
    try {
      JsonNode message = JsonRpcMessages.parse(line);
      answer =
          JsonRpcMessages.refusalOf(message)
              .orElseGet(
                  () ->
                      JsonRpcMessages.result(
                          message.path("id"),
                          Json.tree(
                              JsonRpcMessages.methodOf(message)
                                  + JsonRpcMessages.isModern(message))));
    } catch (McpException refusal) {
      answer = JsonRpcMessages.error(NullNode.instance, refusal);
    }
    assertThat(JsonRpcMessages.bytes(answer)).doesNotContain('\n');
    assertThat(JsonRpcMessages.refusalOf(JsonRpcMessages.parse(JsonRpcMessages.bytes(answer))))
        .isEmpty();
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), FramingFuzzTest::fuzzerTestOneInput);
  }
}
