package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class RepliesTest {
  @TempDir Path folder;
  private Shop shop;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    gateway =
        new TestGateway(
            Environment.isolatedIn(folder).with("SELVEDGE_SECRET_KEY", "key-of-the-shop"));
    gateway.addShop(shop.url(), Shop.spec(), "");
  }

  @AfterEach
  void stop() {
    gateway.close();
    shop.close();
  }

  @Test
  void compressionThatWasNotAskedForHidesNoSecret() throws IOException {
    byte[] plain = "{\"name\": \"n\", \"password\": \"hush-1\"}".getBytes(UTF_8);
    ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
    ByteArrayOutputStream deflated = new ByteArrayOutputStream();
    try (OutputStream one = new GZIPOutputStream(gzipped);
        OutputStream other = new DeflaterOutputStream(deflated)) {
      one.write(plain);
      other.write(plain);
    }
    shop.next(200, gzipped.toByteArray(), "Content-Encoding: gzip")
        .next(200, gzipped.toByteArray())
        .next(200, deflated.toByteArray(), "Content-Encoding: deflate")
        .next(
            200,
            Arrays.copyOfRange(deflated.toByteArray(), 2, deflated.size() - 4),
            "Content-Encoding: deflate");
    for (int i = 0; i < 4; i++) {
      assertThat(gateway.call("api_get", "{'path': '/items/1'}").at("/body/password").asString())
          .startsWith("<REDACTED:");
    }
    shop.next(200, gzipped.toByteArray(), "Content-Type: application/gzip")
        .next(200, plain, "Content-Encoding: br");
    for (int i = 0; i < 2; i++) {
      assertThat(gateway.call("api_get", "{'path': '/items/1'}").path("body").propertyNames())
          .contains("sha256")
          .doesNotContain("base64");
    }
  }

  @Test
  void aWriteKeepsWhereItsResultIsAndSeeOtherIsSuccess() {
    String change = "{'method': 'POST', 'path': '/items/1/notes', 'body': {}}";
    for (int status : new int[] {201, 204, 303}) {
      shop.next(
          status, "", "Location: /notes/9", "X-Note-Id: 9", "X-Request-Id: r", "Set-Cookie: a=b");
      assertThat(gateway.write(change).orThrow().structured().path("headers"))
          .isEqualTo(TestGateway.json("{'location': '/notes/9', 'x-note-id': '9'}"));
    }
    shop.next(302, "", "Location: /login").next(307, "", "Location: /other");
    assertThat(gateway.write(change).text()).contains("/login", "may or may not");
    assertThat(gateway.write(change).text()).contains("/other", "was not made");
    assertThat(shop.seen).hasSize(5);
  }

  @Test
  void aPersonSeesTheDiffAndNothingIsSentUnlessTheyAgree() {
    List<String> asked = new ArrayList<>();
    UserPrompter person =
        new UserPrompter() {
          @Override
          public boolean canBeAsked() {
            return true;
          }

          @Override
          public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
            asked.add(message);
            return Optional.of(Json.object().put("confirm", asked.size() > 1));
          }
        };
    shop.next(200, "{'name': 'old'}");
    gateway
        .core
        .dispatcher()
        .call(
            Caller.owner(),
            "api_write",
            TestGateway.json("{'method': 'PUT', 'path': '/items/1', 'body': {'name': 'new'}}"),
            Progress.NONE,
            person);
    gateway
        .core
        .dispatcher()
        .call(
            Caller.owner(),
            "api_write",
            TestGateway.json("{'method': 'DELETE', 'path': '/items/1'}"),
            Progress.NONE,
            person);
    assertThat(asked.getFirst())
        .contains("- name: \"old\"\n+ name: \"new\"")
        .endsWith("Send this change?");
    assertThat(asked.getLast()).startsWith("Deletion on shop").endsWith("Delete it?");
    assertThat(shop.lines())
        .filteredOn(line -> !line.startsWith("GET"))
        .containsExactly("DELETE /shop/v1/items/1");
  }

  @Test
  void aCallThatWaitsForAServerEndsWhenItIsCancelled() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      gateway.addShop(
          "http://127.0.0.1:" + silent.getLocalPort(),
          Shop.spec(),
          "'timeout': 600, 'confirm_writes': false");
      Map<String, String> calls =
          Map.of(
              "api_get",
              "{'path': '/items'}",
              "api_write",
              "{'method': 'DELETE', 'path': '/items/1'}");
      for (String tool : calls.keySet()) {
        FutureTask<Socket> connected = new FutureTask<>(silent::accept);
        Thread.startVirtualThread(connected);
        Progress givesUp =
            new Progress() {
              @Override
              public void report(String stage, long done, long total) {}

              @Override
              public boolean isCancelled() {
                return connected.isDone();
              }
            };
        Result result =
            gateway
                .core
                .dispatcher()
                .call(
                    gateway.model,
                    tool,
                    TestGateway.json(calls.get(tool)),
                    givesUp,
                    UserPrompter.ABSENT);
        connected.get().close();
        assertThat(result.structured().at("/error/code").asString()).isEqualTo("CANCELLED");
        assertThat(result.text().contains("may or may not")).isEqualTo(tool.equals("api_write"));
      }
    }
  }
}
