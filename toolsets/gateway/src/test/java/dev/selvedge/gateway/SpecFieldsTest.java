package dev.selvedge.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever shapes a request in OpenAPI is honoured, or refused by name. */
class SpecFieldsTest {
  @TempDir Path folder;
  private Shop shop;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    gateway =
        new TestGateway(
            Environment.isolatedIn(folder).with("SELVEDGE_SECRET_KEY", "key-of-the-shop"));
    gateway.addShop(
        shop.url() + "/proxy", Path.of(Shop.spec()).resolveSibling("fields.yaml").toString(), "");
  }

  @AfterEach
  void stop() {
    gateway.close();
    shop.close();
  }

  private static String body(String type, String body) {
    return "{'method': 'POST', 'path': '/bodies', 'headers': {'Content-Type': '"
        + type
        + "'}, 'body': "
        + body
        + "}";
  }

  @Test
  void serversAndMethods() {
    gateway.call("api_get", "{'path': '/v0/old'}");
    gateway.write("{'method': 'PUT', 'path': '/old'}").orThrow();
    gateway.write("{'method': 'COPY', 'path': '/old'}").orThrow();
    gateway.call("api_read_post", "{'path': '/search', 'body': {'word': 'a'}}");
    assertThat(shop.lines().stream().distinct())
        .containsExactly(
            "GET /proxy/v0/old", "PUT /proxy/old", "COPY /proxy/v0/old", "QUERY /proxy/v1/search");
    Map.of("POST", "uploads.example", "DELETE", "no default", "TRACE", "method TRACE")
        .forEach(
            (method, named) ->
                assertThat(
                        gateway.refusal(
                            "api_write", "{'method': '" + method + "', 'path': '/old'}"))
                    .contains(named));
    assertThat(gateway.refusal("api_read_post", "{'path': '/search', 'body': {}}"))
        .contains("body.word is required");
  }

  @Test
  void parameters() {
    gateway.call(
        "api_get",
        "{'path': '/reserved/{key}', 'path_params': {'key': 'a/b:c?d'}, 'query': {'q': 'a/b,c&d#',"
            + " 'j': 'x'}}");
    gateway.call("api_get", "{'path': '/search?word=a'}");
    gateway.call("api_get", "{'path': '/cookies', 'headers': {'ids': [1, 2], 'raw': 'a%20b'}}");
    assertThat(shop.lines())
        .startsWith(
            "GET /proxy/v1/reserved/a/b:c%3Fd?q=a/b,c%26d%23&j=%22x%22",
            "GET /proxy/v1/search?word=a");
    assertThat(shop.seen.getLast().headers().getFirst("Cookie")).isEqualTo("ids=1,2; raw=a%20b");
    assertThat(gateway.refusal("api_get", "{'path': '/cookies', 'headers': {'X-Count': 'x'}}"))
        .contains("cookie.ids is required", "must be integer");
    assertThat(gateway.refusal("api_get", "{'path': '/reserved/a?odd=1'}"))
        .contains("style: label");
    assertThat(gateway.refusal("api_write", "{'method': 'POST', 'path': '/search'}"))
        .contains("querystring");
  }

  @Test
  void bodies() {
    shop.next(201, "", "X-Made: 7");
    assertThat(
            gateway
                .write(body("application/jsonl", "[{'a': 1}, {'a': 2}]"))
                .orThrow()
                .structured()
                .at("/headers/x-made")
                .asString())
        .isEqualTo("7");
    gateway.write(body("image/png", "{'base64': 'aGk='}")).orThrow();
    gateway
        .write(
            body(
                "application/x-www-form-urlencoded",
                "{'meta': {'a': 1}, 'tags': ['a', 'b'], 'url': 'a/b'}"))
        .orThrow();
    gateway.write(body("multipart/form-data", "{'meta': {'a': 1}, 'tags': ['a', 'b']}")).orThrow();
    assertThat(shop.seen)
        .extracting(Shop.Seen::body)
        .startsWith("{\"a\":1}\n{\"a\":2}\n", "hi", "meta=%7B%22a%22%3A1%7D&tags=a%7Cb&url=a/b");
    assertThat(shop.seen.get(1).headers().getFirst("Content-Type")).isEqualTo("image/png");
    assertThat(shop.seen.getLast().body())
        .contains(
            "Content-Type: application/vnd.shop+json\r\nX-Part: one\r\n\r\n{\"a\":1}",
            "\r\n\r\na,b\r\n");
    assertThat(gateway.refusal("api_write", body("multipart/form-data", "{'signed': 'a'}")))
        .contains("X-Signature");
    assertThat(gateway.refusal("api_write", body("multipart/mixed", "'a'")))
        .contains("multipart/mixed");
  }
}
