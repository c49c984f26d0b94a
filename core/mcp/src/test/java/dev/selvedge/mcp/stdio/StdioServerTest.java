package dev.selvedge.mcp.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Role;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StdioServerTest {
  private static final String MODERN =
      "'_meta':{'io.modelcontextprotocol/protocolVersion':'2026-07-28','io.modelcontextprotocol/clientCapabilities':{}}";
  private static final String HELLO =
      request(1, "initialize", "'protocolVersion':'2025-06-18','capabilities':{'elicitation':{}}");
  private static final String LIST = request(2, "tools/list", "");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "2024-11-05,2024-11-05",
    "2025-03-26,2025-03-26",
    "2025-11-25,2025-11-25",
    "1999-01-01,2025-11-25"
  })
  void agreesOnAVersion(String asked, String agreed) {
    JsonNode greeting =
        talk(request(1, "initialize", "'protocolVersion':'" + asked + "'"))
            .getFirst()
            .path("result");
    assertThat(greeting.path("protocolVersion").asString()).isEqualTo(agreed);
    assertThat(greeting.at("/capabilities/extensions/dev.selvedge~1shelves/deep").asBoolean())
        .isTrue();
  }

  @Test
  void aClientMayProbeWithOneEraAndGoOnWithTheOther() {
    List<JsonNode> replies =
        talk(
            request(0, "server/discover", MODERN),
            HELLO,
            request(2, "tools/list", MODERN.replace("2026", "2031")));
    assertThat(replies.get(0).at("/result/supportedVersions/0").asString()).isEqualTo("2026-07-28");
    assertThat(
            replies
                .get(0)
                .at("/result/capabilities/extensions/dev.selvedge~1shelves/deep")
                .asBoolean())
        .isTrue();
    assertThat(replies.get(1).at("/result/protocolVersion").asString()).isEqualTo("2025-06-18");
    assertThat(replies.get(2).at("/error/code").asInt()).isEqualTo(-32022);
  }

  @Test
  void badLinesAreAnsweredAndTheSessionGoesOn() {
    List<JsonNode> replies =
        talk(
            "{not json",
            "",
            "[".repeat(5000),
            "x".repeat(StdioLines.MAX_LINE + 10),
            "42",
            "[]",
            "{'jsonrpc':'2.0','id':null,'method':'ping'}",
            "{'jsonrpc':'2.0','id':3,'method':'tools/call','params':[]}",
            request(4, "tools/call", "'name':7"),
            request(5, "no/such", ""),
            "\ufeff" + request(6, "ping", "") + "\r");
    assertThat(replies.stream().map(reply -> reply.at("/error/code").asInt(0)))
        .containsExactlyInAnyOrder(
            -32700, -32700, -32600, -32600, -32600, -32600, -32602, -32602, -32601, 0);
  }

  @Test
  void aMessageThatOutgrowsTheHeapIsRefusedAndTheSessionGoesOn() {
    ProcessBuilder server = SampleServer.process(folder);
    server.command().add(1, "-Xmx96m");
    String dense = "[" + "{},".repeat(3_000_000) + "{}]";
    assertThat(
            Run.of(server, dense + "\n" + request(2, "ping", "").replace('\'', '"') + "\n")
                .success())
        .contains("-Xmx", "\"id\":2,\"result\"");
  }

  @Test
  void anyLineLeavesTheSessionAlive() {
    String call = request(7, "tools/call", "'name':'echo','arguments':{'text':'a'}," + MODERN);
    Property.check(
        150,
        random -> {
          String sound = Property.oneOf(random, List.of(HELLO, LIST, call));
          int at = random.nextInt(sound.length());
          String damaged =
              sound.substring(0, at)
                  + Property.awkwardText(random, 3)
                  + sound.substring(Math.min(sound.length(), at + random.nextInt(9)));
          List<JsonNode> replies = talk(damaged, request(987654, "ping", ""));
          assertThat(replies)
              .anyMatch(reply -> reply.path("id").asInt(0) == 987654)
              .noneMatch(reply -> reply.at("/error/code").asInt(0) == -32603);
        });
  }

  @Test
  void requestsAreAnsweredAfterTheInputCloses() {
    List<JsonNode> replies =
        talk(
            HELLO,
            request(2, "tools/call", "'name':'count'"),
            request(3, "tools/call", "'name':'launch'"),
            request(4, "tools/call", "'name':'launch'," + MODERN));
    assertThat(
            replies.stream().map(reply -> reply.at("/result/structuredContent/text").asString("")))
        .contains("counted", "NO 0", "NOT_ASKED 0");
  }

  @Test
  void progressOnlyGrowsAcrossStages() {
    List<JsonNode> replies =
        talk(request(1, "tools/call", "'name':'count','_meta':{'progressToken':'t'}"));
    assertThat(replies.stream().map(reply -> reply.at("/params/progress").asInt(-1)))
        .containsExactly(0, 10, 11, 21, -1);
  }

  @Test
  void aCancelledRequestGetsNoResponse() {
    assertThat(
            talk(
                request(1, "tools/call", "'name':'linger'"),
                "{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':1}}"))
        .isEmpty();
  }

  @Test
  void aBatchGetsOneArray() {
    JsonNode batch =
        talk("["
                + LIST
                + ",{'jsonrpc':'2.0','method':'notifications/initialized'},"
                + request(3, "ping", "")
                + "]")
            .getFirst();
    assertThat(batch.valueStream().map(reply -> reply.path("id").asInt())).containsExactly(2, 3);
  }

  @Test
  void theSavedOpeningAnswersBeforeTheServerExistsAndSaysTheSame() {
    String[] opening = {
      HELLO,
      LIST.replace("'id':2", "'id':'a\\\\\\'b'"),
      request(3, "server/discover", MODERN),
      request(4, "tools/list", MODERN)
    };
    List<JsonNode> slow = talk(saved("one"), Role.OPERATOR, 0, opening);
    assertThat(slow).hasSize(4).allMatch(reply -> reply.has("result"));
    assertThat(talk(saved("one"), Role.OPERATOR, 4, opening)).isEqualTo(slow);
  }

  @ParameterizedTest
  @CsvSource({"claude-code,false", "my-script,true"})
  void aHostGetsTextAloneAndAProgramTheRecordTooWhoeverOpenedLast(
      String client, boolean structured) {
    String other = structured ? "claude-code" : "my-script";
    String call = "'name':'echo','arguments':{'nonsense':1}";
    for (String name : List.of(other, client)) {
      String info = "{'name':'" + name + "','version':'1'}";
      String meta = MODERN.replace("{}}", "{},'io.modelcontextprotocol/clientInfo':" + info + "}");
      for (String[] session :
          List.of(
              new String[] {
                request(1, "initialize", "'clientInfo':" + info),
                LIST,
                request(3, "tools/call", call)
              },
              new String[] {
                request(1, "server/discover", meta),
                request(2, "tools/list", MODERN),
                request(3, "tools/call", call + "," + meta)
              })) {
        for (int early : List.of(0, 2)) {
          List<JsonNode> replies = talk(saved("one"), Role.OPERATOR, early, session);
          boolean expected = name.equals(client) == structured;
          assertThat(replies).hasSize(3);
          assertThat(replies.get(1).at("/result/tools/0").has("outputSchema")).isEqualTo(expected);
          assertThat(replies.get(2).path("result").has("structuredContent")).isEqualTo(expected);
          assertThat(replies.get(2).at("/result/content/0/text").asString())
              .contains("nonsense", "VALIDATION");
        }
      }
    }
  }

  @Test
  void anOutdatedOpeningIsCorrectedAndAnnounced() {
    talk(saved("one"), Role.OPERATOR, 0, HELLO, LIST);
    List<JsonNode> stale = talk(saved("one"), Role.ADMIN, 2, HELLO, LIST);
    assertThat(stale.getLast().path("method").asString())
        .isEqualTo("notifications/tools/list_changed");
    assertThat(talk(saved("one"), Role.ADMIN, 2, HELLO, LIST).getLast().toString())
        .contains("for_admins");
  }

  @Test
  void anOpeningWithAnotherStampOrCutShortIsIgnored() throws Exception {
    talk(saved("one"), Role.OPERATOR, 0, LIST);
    assertThat(saved("one").resultOf("tools/list  STRUCTURED")).isNotNull();
    assertThat(saved("two").resultOf("tools/list  STRUCTURED")).isNull();
    Path file = folder.resolve("opening");
    Files.writeString(file, Files.readString(file).substring(0, 200));
    assertThat(saved("one").resultOf("tools/list  STRUCTURED")).isNull();
  }

  private HandshakeCache saved(String stamp) {
    return HandshakeCache.in(folder.resolve("opening"), stamp);
  }

  private static String request(int id, String method, String params) {
    return "{'jsonrpc':'2.0','id':" + id + ",'method':'" + method + "','params':{" + params + "}}";
  }

  private List<JsonNode> talk(String... lines) {
    return talk(HandshakeCache.none(), Role.OPERATOR, 0, lines);
  }

  /** Starts the server only after {@code early} replies have come without it. */
  private List<JsonNode> talk(HandshakeCache saved, Role role, int early, String... lines) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    byte[] input = String.join("\n", lines).replace('\'', '"').getBytes(UTF_8);
    StdioLines pipe = StdioLines.open(new ByteArrayInputStream(input), out, saved);
    while (out.toString(UTF_8).lines().count() < early) {
      LockSupport.parkNanos(1_000_000);
    }
    SampleServer.serve(pipe, folder, role);
    return out.toString(UTF_8).lines().map(line -> Json.parse(line, "A reply")).toList();
  }

  @Test
  void numbersKeepTheirDigitsInBothEras() {
    String numbers =
        "[1234.123456789012345678,12345678901234567.89,0.00000010,1e5,-0.0,123456789012345678901]";
    String call = "'name':'mirror','arguments':{'value':" + numbers + "}";
    assertThat(
            talk(
                    HELLO,
                    request(2, "tools/call", call),
                    request(3, "tools/call", call + "," + MODERN))
                .stream()
                .filter(reply -> reply.has("result") && reply.path("id").asInt() > 1))
        .hasSize(2)
        .allSatisfy(
            reply -> assertThat(reply.at("/result/structuredContent/value")).hasToString(numbers));
  }
}
