package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RequestsTest {
  private static final String KEY = "key-of-the-shop";

  @TempDir Path folder;
  private Shop shop;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    gateway = new TestGateway(Environment.isolatedIn(folder).with("SELVEDGE_SECRET_KEY", KEY));
    gateway.add(
        "shop",
        ApiConfig.Kind.GENERIC,
        shop.url() + "/shop/",
        Shop.spec(),
        new ApiConfig.Auth(ApiConfig.Scheme.BEARER, "key", "Authorization", "Bearer"),
        ApiConfig.Tls.SYSTEM,
        "{'writes': true}");
  }

  @AfterEach
  void stop() {
    gateway.close();
    shop.close();
  }

  @Test
  void parametersFollowTheirStylesAndTheBasePathAppearsOnce() {
    gateway.call(
        "api_get",
        "{'path': '/shop/v1/items', 'query': {'tags': ['a b', 'c&d'], 'ids': [1, 2], 'words': ['x',"
            + " 'y'], 'filter': {'size': {'max': 3}}}, 'headers': {'x-trace': 't'}}");
    assertThat(shop.lines())
        .containsExactly(
            "GET /shop/v1/items?tags=a%20b&tags=c%26d&ids=1,2&words=x%7Cy&filter%5Bsize%5D%5Bmax%5D=3");
    assertThat(shop.seen.getFirst().headers())
        .containsEntry("Authorization", List.of("Bearer " + KEY))
        .containsEntry("X-trace", List.of("t"));
  }

  @Test
  void oneNameInThreePlacesKeepsThreeValues() {
    gateway
        .write(
            "{'method': 'put', 'path': '/items/{id}', 'path_params': {'id': 'a/b?c#d%'}, 'query':"
                + " {'id': 'q'}, 'body': {'id': 'b', 'name': 'n'}}")
        .orThrow();
    assertThat(shop.seen.getLast())
        .extracting(Shop.Seen::line, Shop.Seen::body)
        .containsExactly(
            "PUT /shop/v1/items/a%2Fb%3Fc%23d%25?id=q", "{\"id\":\"b\",\"name\":\"n\"}");
  }

  @Test
  void formsAndFilesAreEncodedAsDeclaredAndAnEmptyReplyIsSuccess() {
    shop.next(204, "");
    assertThat(
            gateway
                .write(
                    "{'method': 'POST', 'path': '/items/1/notes', 'body': {'text': 'a&b', 'by':"
                        + " {'name': 'x'}}}")
                .orThrow()
                .structured()
                .path("http_status")
                .asInt())
        .isEqualTo(204);
    assertThat(shop.seen.getLast().body()).isEqualTo("text=a%26b&by%5Bname%5D=x");

    gateway
        .write(
            "{'method': 'POST', 'path': '/items/1/photo', 'body': {'caption': 'c', 'file':"
                + " {'filename': 'a\\r"
                + "\\n"
                + ".png', 'base64': 'aGk='}}}")
        .orThrow();
    String boundary =
        shop.seen
            .getLast()
            .headers()
            .getFirst("Content-Type")
            .replace("multipart/form-data; boundary=", "--");
    assertThat(shop.seen.getLast().body())
        .startsWith(boundary)
        .contains("name=\"caption\"\r\n\r\nc\r\n", "filename=\"a%0D%0A.png\"", "\r\n\r\nhi\r\n")
        .endsWith(boundary + "--\r\n");
  }

  @Test
  void aFaultyRequestIsNotSentAndEveryFaultIsNamed() {
    assertThat(
            gateway.refusal(
                "api_write",
                "{'method': 'POST', 'path': '/items', 'query': {'x': 1}, 'body': {'size': 'huge',"
                    + " 'parts': [{'name': 7}]}}"))
        .contains(
            "query.x is not documented",
            "body.name is required",
            "body.size must be one of",
            "body.parts[0].name must be string")
        .doesNotContain("created");
    assertThat(gateway.refusal("api_get", "{'path': '/items?pag=2'}"))
        .contains("did you mean 'page'");
    assertThat(gateway.refusal("api_get", "{'path': '/items/{id}'}"))
        .contains("needs a value for {id}");
    assertThat(gateway.refusal("api_get", "{'path': '/mail'}")).contains("takes PUT");
    assertThat(gateway.refusal("api_get", "{'path': '/session/logout'}")).contains("side effects");
    assertThat(
            gateway.refusal(
                "api_get",
                "{'path': '/items', 'headers': {'Authorization': 'x', 'X-Trace': 'a\\nb'}}"))
        .contains("only by Selvedge", "one line");
    assertThat(
            gateway.refusal("api_get", "{'path': '/items/{id}', 'path_params': {'id': '1/notes'}}"))
        .contains("would select");
    assertThat(gateway.refusal("api_get", "{'path': '/items', 'select': '[['}"))
        .contains("JMESPath");
    assertThat(shop.seen).isEmpty();
  }

  @Test
  void noPathOrValueReachesAnythingButItsOperation() {
    List<String> pieces =
        List.of(
            "..", ".", "/", "%2e", "%2F", "%252f", "\\", ";", "?", "#", "a", "notes", " ", "%",
            "@");
    Property.check(
        400,
        random -> {
          String text =
              IntStream.range(0, 1 + random.nextInt(4))
                  .mapToObj(_ -> Property.oneOf(random, pieces))
                  .collect(joining());
          ObjectNode input =
              random.nextBoolean()
                  ? Json.object().put("path", "/items/" + text)
                  : Json.object()
                      .put("path", "/items/{id}")
                      .set("path_params", Json.object().put("id", text));
          assertThat(
                  gateway
                      .core
                      .dispatcher()
                      .call(gateway.model, "api_get", input)
                      .structured()
                      .at("/error/code")
                      .asString(""))
              .isIn("", "VALIDATION", "NOT_FOUND");
        });
    assertThat(shop.lines())
        .isNotEmpty()
        .allSatisfy(
            line -> {
              assertThat(line).matches("GET /shop/v1/items(/[^/?;\\\\]+(/notes)?)?");
              assertThat(URI.create(line.substring(4)).getPath().split("[/\\\\]", -1))
                  .doesNotContain("..", ".");
            });
  }

  @Test
  void anOverlongPathIsToldItsLimit() {
    assertThat(gateway.refusal("api_get", "{'path': '/" + "a".repeat(4_096) + "'}"))
        .contains("limit of 4,096");
  }

  @Test
  void pagesAreJoinedThenNarrowedAndALinkElsewhereIsNotFollowed() {
    shop.next(200, "[{'n': 1}]", "Link: <" + shop.url() + "/shop/v1/items?page=2>; rel=\"next\"")
        .next(200, "[{'n': 2}]", "Link: <http://127.0.0.2:1/shop/v1/items?page=3>; rel=\"next\"");
    JsonNode result = gateway.call("api_get", "{'path': '/items', 'pages': 9, 'select': '[].n'}");
    assertThat(result.path("body").toString()).isEqualTo("[1,2]");
    assertThat(result.path("note").asString()).contains("not followed");

    shop.next(200, "{'page': 1, 'total_pages': 9, 'results': [1]}")
        .next(200, "{'page': 2, 'total_pages': 9, 'results': [2]}");
    result = gateway.call("api_get", "{'path': '/items', 'pages': 2}");
    assertThat(result.at("/body/results") + " " + result.path("next_query"))
        .isEqualTo("[1,2] {\"page\":\"3\"}");
  }

  @Test
  void aLargeReplyIsCutAsValidJsonAndBinaryIsDescribed() {
    shop.next(200, Json.compact(Collections.nCopies(5_000, Map.of("name", "x".repeat(200)))))
        .next(200, "\0\1", "Content-Type: image/png");
    JsonNode cut = Json.parse(gateway.attempt("api_get", "{'path': '/items'}").text(), "The text");
    assertThat(cut.path("truncated").asString())
        .contains("shows " + cut.path("body").size() + " of 5000 items");
    assertThat(cut.at("/body/0/name").asString()).hasSize(200);
    assertThat(gateway.call("api_get", "{'path': '/items/1'}").path("body").toString())
        .contains("image/png", "\"size\":2", "AAE=");
  }

  @Test
  void aReadWaitsAsAskedButAWriteIsNeverRepeatedAndNoRedirectIsFollowed() {
    shop.next(429, "", "Retry-After: 1").next(200, "[]");
    assertThat(gateway.call("api_get", "{'path': '/items'}").path("http_status").asInt())
        .isEqualTo(200);
    shop.next(302, "", "Location: " + shop.url() + "/shop/v1/items/2");
    assertThat(gateway.refusal("api_get", "{'path': '/items'}")).contains("redirect");
    shop.next(0, "").next(503, "");
    assertThat(gateway.write("{'method': 'POST', 'path': '/items/1/notes', 'body': {}}").text())
        .contains("may or may not");
    assertThat(gateway.write("{'method': 'POST', 'path': '/items/1/notes', 'body': {}}").text())
        .contains("HTTP 503");
    assertThat(shop.seen).hasSize(5);
  }

  @Test
  void secretsAreHiddenByNameHintShapeAndEchoAndInvisibleTextIsShown() throws IOException {
    shop.next(
            200,
            "{'client_secret': 'hush-1', 'pin': 'hush-2', 'env': [{'name': 'DB_PASSWORD', 'value':"
                + " 'hush-3'}], 'log': 'used ghp_hush"
                + "a1".repeat(16)
                + "', 'raw': '{\\'token\\': \\'hush-4\\'}', 'echo': '"
                + KEY
                + "', 'passwordMinLen': 8, 'next_page_token': 'plain', 'name': 'a\u202eb'}")
        .next(500, "bad key " + KEY);
    Result result =
        gateway.attempt("api_get", "{'path': '/items/1', 'select': '{all: @, moved: pin}'}");
    assertThat(result.text())
        .doesNotContain("hush", KEY, "\u202e")
        .contains("\"passwordMinLen\":8", "plain", "a\\u202eb");
    assertThat(gateway.refusal("api_get", "{'path': '/items/1'}") + gateway.auditTrail())
        .contains("bad key")
        .doesNotContain("hush", KEY);
  }

  @Test
  void aTokenGoesBackOnlyUnderItsKeyOnARelatedPath() throws IOException {
    String state = "{'name': 'old', 'pin': 'hush-2', 'colour': 'red'}";
    shop.next(200, state).next(200, state).next(200, "{'said': 'your pin is hush-2'}");
    String token = gateway.call("api_get", "{'path': '/items/1'}").at("/body/pin").asString();
    String change =
        "{'method': 'PUT', 'path': '/items/1', 'body': {'name': 'new', 'pin': '" + token + "'}}";
    JsonNode preview = gateway.call("api_write", change);
    assertThat(preview.at("/change/diff"))
        .isEqualTo(
            TestGateway.json(
                "[{'path': 'name', 'from': 'old', 'to': 'new'}, {'path': 'colour', 'from':"
                    + " 'red'}]"));
    assertThat(
            gateway
                    .attempt(
                        "api_write",
                        change.replace(
                            "'method'",
                            "'confirmation': " + preview.path("confirmation") + ", 'method'"))
                    .orThrow()
                    .text()
                + gateway.auditTrail())
        .doesNotContain("hush-2");
    assertThat(shop.seen.getLast().body()).contains("\"pin\":\"hush-2\"");

    assertThat(gateway.refusal("api_write", change.replace("'pin'", "'colour'")))
        .contains("only where it came from");
    assertThat(gateway.refusal("api_write", change.replace("/items/1", "/items/2")))
        .contains("only where it came from");
    assertThat(gateway.refusal("api_write", change.replace("/items/1", "/mail")))
        .contains("only where it came from");
    assertThat(gateway.refusal("api_write", change.replace(token, "<REDACTED>")))
        .contains("would destroy");
    assertThat(
            gateway.refusal("api_get", "{'path': '/items', 'query': {'tags': ['" + token + "']}}"))
        .contains("cannot be sent");
    assertThat(shop.seen).hasSize(3);
  }

  @Test
  void eachKindOfAuthenticationIsSetUpByItsFlags() throws Exception {
    String add =
        "{'name': 'other', 'url': '"
            + shop.url()
            + "', 'spec': '"
            + Shop.spec()
            + "', 'secret': 'key', %s}";
    String read = "{'orchestrator': 'other', 'path': '/items'}";
    gateway.asOwner("add_api", add.replace("%s", "'user': 'me'"));
    gateway.call("api_get", read);
    assertThat(shop.seen.getLast().headers().getFirst("Authorization"))
        .isEqualTo("Basic " + Base64.getEncoder().encodeToString(("me:" + KEY).getBytes(UTF_8)));

    gateway.asOwner("add_api", "{'name': 'other', 'param': 'k'}");
    gateway.call("api_get", read);
    assertThat(shop.lines().getLast()).endsWith("/items?k=" + KEY);

    gateway.asOwner(
        "add_api", "{'name': 'other', 'client_id': 'c', 'token_url': '" + shop.url() + "/token'}");
    shop.next(200, "{'access_token': 'first', 'expires_in': 600}")
        .next(200, "[]")
        .next(401, "")
        .next(200, "{'access_token': 'second'}");
    gateway.call("api_get", read);
    gateway.call("api_get", read);
    assertThat(
            shop.seen.stream()
                .skip(2)
                .map(
                    seen ->
                        seen.line().contains("/token")
                            ? seen.body()
                            : seen.headers().getFirst("Authorization")))
        .containsExactly(
            "grant_type=client_credentials",
            "Bearer first",
            "Bearer first",
            "grant_type=client_credentials",
            "Bearer second");
    assertThatThrownBy(
            () -> gateway.asOwner("add_api", "{'name': 'other', 'url': 'http://shop.example'}"))
        .hasMessageContaining("https");
  }

  @Test
  void oneAuthenticationFlagChangesOnlyItsOwnPart() {
    for (String[] step :
        new String[][] {
          {"'prefix': 'token'", "Authorization", "token "},
          {"'prefix': 'Key'", "Authorization", "Key "},
          {"'header': 'Authorization'", "Authorization", "Key "},
          {"'header': 'X-Key'", "X-Key", ""},
          {"'timeout': 9", "X-Key", ""}
        }) {
      gateway.asOwner("add_api", "{'name': 'shop', " + step[0] + "}");
      gateway.call("api_get", "{'path': '/items'}");
      assertThat(shop.seen.getLast().headers().getFirst(step[1])).isEqualTo(step[2] + KEY);
    }
  }

  @Test
  void aParameterWithoutAValidPlaceIsReportedAndCanStillBeSent() throws IOException {
    Path spec =
        Files.writeString(
            folder.resolve("odd.yaml"),
            """
            paths:
              /things/{id}:
                get:
                  parameters:
                    - {name: id, in: url, schema: {type: integer}}
                    - {name: limit, in: querystring, required: true}
                    - {name: X-Trace, in: Headers}
            """);
    assertThat(
            gateway
                .asOwner("add_api", "{'name': 'shop', 'spec': 'odd.yaml'}")
                .path("warnings")
                .toString())
        .contains("2 parameters", "'id' of GET /things/{id} goes in the path");
    Files.delete(spec);
    gateway.asOwner("add_api", "{'name': 'shop', 'url': '" + shop.url() + "/moved'}");

    gateway.call("api_get", "{'path': '/things/7'}");
    gateway.call(
        "api_get", "{'path': '/things/7', 'query': {'limit': 2}, 'headers': {'X-Trace': 't'}}");
    assertThat(shop.lines()).containsExactly("GET /moved/things/7", "GET /moved/things/7?limit=2");
    assertThat(gateway.refusal("api_get", "{'path': '/things/x'}")).contains("must be integer");
  }

  @Test
  void aSearchWorksWhereItsIndexCannotBeKept() throws IOException {
    Files.writeString(gateway.context.folder().resolve("index"), "A file is in the way.");
    assertThat(gateway.attempt("find_operations", "{'query': 'upload a picture'}").text())
        .startsWith("POST /items/{id}/photo");
  }

  @Test
  void aSearchOffersTheReadThatSuppliesAnId() {
    assertThat(
            gateway
                .attempt("find_operations", "{'query': 'upload a picture', 'limit': 2}")
                .text()
                .lines())
        .containsExactly(
            "POST /items/{id}/photo: Upload a photo", "GET /items: List items (gives id)");
    assertThat(
            gateway
                .call("describe_operation", "{'method': 'POST', 'path': '/items'}")
                .path("request_body")
                .toString())
        .contains("\"recursive\":\"Item\"", "\"example\":{\"name\":\"string\",\"size\":\"small\"}");
  }

  @Test
  void secretsOfEveryTypeAreHiddenInAReplyAndGoBackAsTheyWere() {
    String item =
        "{\"id\":\"b\",\"name\":\"Server=db;Pwd=letters;\",\"credentials\":{\"pass\":\"hunter\"},\"password\":482913,\"max_tokens\":4096}";
    shop.next(200, item);
    JsonNode read = gateway.call("api_get", "{'path': '/items/1'}").path("body");
    assertThat(read.toString())
        .doesNotContain("letters", "hunter", "482913")
        .contains("4096", "Server=db");

    gateway.write("{'method': 'put', 'path': '/items/1', 'body': " + read + "}").orThrow();
    assertThat(shop.seen.getLast().body()).isEqualTo(item);
  }

  @Test
  void numbersKeepTheirDigitsInThePreviewOnTheWireAndInASelection() {
    String body =
        "{\"name\":\"n\",\"a\":1234.123456789012345678,\"b\":12345678901234567.89,\"c\":0.00000010}";
    String change =
        "{'method': 'PUT', 'path': '/items/1', 'query': {'id': 1.10}, 'body': " + body + "}";
    assertThat(gateway.attempt("api_write", change).text()).contains(body);
    shop.next(200, "{}").next(200, body);
    assertThat(gateway.write(change).text()).contains(body);
    assertThat(shop.seen.getLast().body()).isEqualTo(body);
    assertThat(shop.lines().getLast()).endsWith("?id=1.10");
    gateway.call("api_get", "{'path': '/items', 'query': {'page': 10.0}}");
    assertThat(shop.lines().getLast()).endsWith("?page=10");
    shop.next(200, "[{'id': 9007199254740992, 'n': 0.1}, {'id': 9007199254740993, 'n': 0.2}]");
    assertThat(
            gateway
                .call(
                    "api_get",
                    "{'path': '/items', 'select': '[[?id==`9007199254740993`].id, max([].id),"
                        + " sum([].n), avg([].id), ceil([0].n), abs([1].id),"
                        + " to_number(to_string([1].id))]'}")
                .path("body"))
        .hasToString(
            "[[9007199254740993],9007199254740993,0.3,9007199254740992.5,1,9007199254740993,9007199254740993]");
  }
}
