package dev.selvedge.cli;

import static dev.selvedge.testkit.MockModels.saying;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The real {@code selvedge channels}, with the model and Telegram faked on loopback. */
class ChannelsEndToEndTest {
  @TempDir Path folder;
  private final BlockingQueue<String> updates = new LinkedBlockingQueue<>();
  private final List<String> sent = new CopyOnWriteArrayList<>();

  @Test
  void aMissedScheduleIsDeliveredAndAStrangerIsPairedAndAnswered() throws Exception {
    HttpServer telegram =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    telegram.setExecutor(Thread::startVirtualThread);
    telegram.createContext("/bot1:token/", this::answer);
    telegram.start();
    MockModels models =
        new MockModels()
            .reply(
                saying("All is well.").put("when", "Report"),
                saying("Hello, Ada.").put("when", "It is me"));
    ProcessBuilder command =
        new Launcher(folder)
            .command("channels", "--port", "0", "--model", "openai/gpt-5")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command.environment().putAll(models.variables());
    command.environment().put("TELEGRAM_BOT_TOKEN", "1:token");
    command
        .environment()
        .put(
            "SELVEDGE_CHANNELS_TELEGRAM_URL",
            "http://127.0.0.1:" + telegram.getAddress().getPort());
    // The owner's clock is behind, so that a schedule is due without a wait.
    Clock earlier = Clock.offset(Clock.systemUTC(), Duration.ofMinutes(-10));
    try (Core owner =
        Core.start(
            new Environment(Map.copyOf(command.environment()), folder, earlier),
            Wiring.parts().toArray(NamedToolset[]::new))) {
      call(
          owner,
          "schedule_prompt",
          Json.object().put("when", "in 1m").put("prompt", "Report").put("deliver", "telegram:5"));
      Process channels = command.start();
      try {
        assertThat(channels.inputReader().readLine()).contains("telegram");
        assertThat(awaitSent("5: ")).isEqualTo("5: All is well.");
        assertThat(call(owner, "list_schedules", Json.object()).path("schedules")).isEmpty();

        write(1, "Let me in");
        String offer = awaitSent("7: I answer only");
        call(
            owner,
            "approve_pairing",
            Json.object()
                .put("channel", "telegram")
                .put("code", offer.substring(offer.lastIndexOf(' ') + 1)));
        write(2, "It is me");
        awaitSent("7: Hello, Ada.");
        assertThat(models.requests().toString()).doesNotContain("Let me in");
      } finally {
        channels.destroy();
        channels.waitFor();
      }
    } finally {
      telegram.stop(0);
    }
  }

  private static JsonNode call(Core core, String tool, ObjectNode input) {
    return core.dispatcher().call(Caller.owner(), tool, input).orThrow().structured();
  }

  private void write(int id, String text) {
    updates.add(
        """
        {"update_id": %d, "message": {"message_id": %d, "text": "%s",
          "from": {"id": 7, "first_name": "Ada"}, "chat": {"id": 7, "type": "private"}}}
        """
            .formatted(id, id, text));
  }

  private String awaitSent(String start) throws InterruptedException {
    return Servers.eventually(
        () -> sent.stream().filter(text -> text.startsWith(start)).findFirst().orElse(""),
        text -> !text.isEmpty());
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String result = "{\"id\": 1, \"username\": \"loom_bot\"}";
      String method = exchange.getRequestURI().getPath();
      if (method.endsWith("/getUpdates")) {
        result = "[" + Objects.requireNonNullElse(updates.poll(1, TimeUnit.SECONDS), "") + "]";
      } else if (method.endsWith("/sendMessage")) {
        JsonNode message =
            Json.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8), "The message");
        sent.add(message.path("chat_id").asString() + ": " + message.path("text").asString());
      }
      byte[] body = ("{\"ok\": true, \"result\": " + result + "}").getBytes(UTF_8);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
