package dev.selvedge.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.agent.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams as servers that only resemble OpenAI's really send them. */
class OddStreamsTest {
  private static final String SECOND =
      "{'id':'b',%s'function':{'name':'echo','arguments':'{\\'text\\':\\'two\\'}'}}";

  @TempDir Path folder;

  private static String chunk(String delta, String finish) {
    return "data: {'choices':[{'index':0,'delta':"
        + delta
        + ",'finish_reason':"
        + finish
        + "}]}\r\n\r\n";
  }

  private ModelReply ask(String contentType, String body) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders().set("Content-Type", contentType);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.replace('\'', '"').getBytes(UTF_8));
          }
        });
    server.start();
    try (Rig rig =
        new Rig(
            folder,
            "providers.odd.base_url",
            "http://127.0.0.1:" + server.getAddress().getPort(),
            "model.retries",
            "0")) {
      return rig.agent
          .models()
          .named("odd/m")
          .ask(
              new ModelRequest("", List.of(new Message.User("Go")), List.of()),
              new Model.Observer() {},
              new Cancellation());
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "\"\"|\"\"",
        "'index':0,|'index':0,",
        "'index':0,|'index':0,'id':'a',",
        "'index':0,|'index':0,'id':'',"
      })
  void callsAreToldApartWhenTheIndexIsMissingOrReused(String index, String restStart)
      throws IOException {
    String calls =
        Stream.of(
                "{'id':'a',%s'function':{'name':'echo','arguments':'{\\'text\\':'}}"
                    .formatted(index),
                "{%s'function':{'arguments':'\\'one\\'}'}}".formatted(restStart),
                SECOND.formatted(index))
            .map(call -> chunk("{'tool_calls':[" + call + "]}", "null"))
            .collect(joining());
    ModelReply answer =
        ask("text/event-stream", ": keep-alive\n\n" + calls + chunk("{}", "'stop'"));
    assertThat(answer.finish()).isEqualTo(ModelReply.Finish.TOOL_CALLS);
    assertThat(answer.message().calls())
        .containsExactly(
            new Message.ToolCall("a", "echo", "{\"text\":\"one\"}"),
            new Message.ToolCall("b", "echo", "{\"text\":\"two\"}"));
  }

  @Test
  void anUnknownReasonEndsAReplyAndNoReasonDoesNot() throws IOException {
    assertThat(ask("text/event-stream", chunk("{'content':'Hi'}", "'eos'")).message().text())
        .isEqualTo("Hi");
    assertThatThrownBy(() -> ask("text/event-stream", chunk("{'content':'Hi'}", "null")))
        .hasMessageContaining("broke off");
    assertThatThrownBy(
            () -> ask("text/event-stream", "data: {'error':{'message':'Overloaded'}}\n\n"))
        .hasMessageContaining("Overloaded");
  }

  @Test
  void aServerThatDoesNotStreamIsUnderstood() throws IOException {
    ModelReply answer =
        ask(
            "application/json",
            "{'choices':[{'message':{'content':'Hi','tool_calls':["
                + SECOND.formatted("")
                + "]},'finish_reason':'tool_calls'}],'usage':{'prompt_tokens':5,'completion_tokens':2}}");
    assertThat(answer.message().text()).isEqualTo("Hi");
    assertThat(answer.message().calls()).hasSize(1);
    assertThat(answer.usage().inputTokens()).isEqualTo(5);
  }
}
