package dev.selvedge.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Progress;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every request here goes to a server that the test started on loopback. */
class WebTest extends AtDesk {
  private static final byte[] AUDIO = {'I', 'D', '3', 4, 0, 0, 0, 1, 2};

  private final List<HttpServer> servers = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer site;

  @BeforeEach
  void serve() throws IOException {
    site = start();
    desk.set("SELVEDGE_WEB_PRIVATE_HOSTS", authority(site));
  }

  @AfterEach
  void stop() {
    servers.forEach(server -> server.stop(0));
  }

  @Test
  void aPageBecomesMarkdownAndIsReadInParts() {
    answer(site, "/old", 302, "Location", "docs/a b?x=1#top", new byte[0]);
    answer(
        site,
        "/docs/",
        200,
        "Content-Type",
        "text/html",
        """
        <html><head><meta charset="iso-8859-1"><title>Café</title><script>unseen()</script></head>
        <body><nav>unseen</nav><h1>Menu</h1><p>Some   <b>bold</b> <a href="../tea">tea</a> &amp; <code>milk</code>.</p>
        <p hidden>unseen</p><p style="display: none">unseen</p>
        <ul><li><p>One</p><ol><li>Inner</li></ol></li><li>Two</li></ul>
        <pre><code>a\n  b</code></pre><table><tr><th>Size</th><td><p>Big</p></td></tr></table>
        """
            .getBytes(ISO_8859_1));
    String markdown =
        "# Menu\n\nSome bold [tea]("
            + url(site, "/tea")
            + ") & `milk`.\n\n- One\n  1. Inner\n- Two\n\n```\na\n  b\n```\n\n| Size | Big |";
    assertThat(desk.text("web_extract", "url", url(site, "/old")))
        .isEqualTo("Café <" + url(site, "/docs/a%20b?x=1") + ">\n\n" + markdown);
    assertThat(desk.text("web_extract", "url", url(site, "/docs/"), "offset", 2, "max_chars", 4))
        .contains("\n\nMenu\n\n")
        .endsWith("offset 6.]");
  }

  @Test
  void anyMarkupKeepsItsWords() {
    List<String> tags =
        List.of("p", "ul", "li", "pre", "code", "td", "tr", "table", "h2", "a href=x", "div", "br");
    AtomicReference<String> page = new AtomicReference<>();
    site.createContext(
        "/",
        exchange -> send(exchange, 200, "Content-Type", "text/html", page.get().getBytes(UTF_8)));
    Property.check(
        15,
        random -> {
          List<String> words = IntStream.range(0, 60).mapToObj(i -> "w" + i + "w").toList();
          page.set(
              words.stream()
                  .map(
                      word ->
                          (random.nextInt(3) == 0 ? "</" : "<")
                              + Property.oneOf(random, tags)
                              + ">"
                              + word)
                  .collect(joining()));
          assertThat(desk.text("web_extract", "url", url(site, "/"))).contains(words);
        });
  }

  @Test
  void aPrivateAddressIsNeverReachedUnlessListed() throws IOException {
    HttpServer inner = start();
    answer(inner, "/", 200, "Content-Type", "text/plain", "inside".getBytes(UTF_8));
    int port = inner.getAddress().getPort();
    desk.personSays(true);
    for (String host : List.of("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]")) {
      assertThat(desk.refusal("web_extract", "url", "http://" + host + ":" + port + "/"))
          .as(host)
          .contains("web.private_hosts");
    }
    answer(site, "/away", 307, "Location", url(inner, "/"), new byte[0]);
    answer(site, "/file", 302, "Location", desk.project.toUri().toString(), new byte[0]);
    assertThat(desk.refusal("web_extract", "url", url(site, "/away")))
        .contains("web.private_hosts");
    assertThat(desk.refusal("web_extract", "url", url(site, "/file")))
        .contains("starts with https://");
    desk.set("SELVEDGE_WEB_ALLOWED_HOSTS", "docs.example");
    assertThat(desk.refusal("web_extract", "url", url(inner, "/"))).contains("web.allowed_hosts");
    assertThat(requests).hasSize(2).noneMatch(request -> request.startsWith("GET / "));

    desk.set("SELVEDGE_WEB_PRIVATE_HOSTS", "127.0.0.1");
    assertThat(desk.text("web_extract", "url", url(site, "/away"))).endsWith("inside");
  }

  @Test
  void anAddressThatTheModelWroteIsFetchedOnlyWithConsent() throws IOException {
    // Past this guard, an address on the unlisted server meets the one for private addresses.
    String elsewhere = url(start(), "/");
    answer(
        site,
        "/",
        200,
        "Content-Type",
        "text/html",
        ("<a href='" + elsewhere + "next_(part)?a=1'>On</a>").getBytes(UTF_8));
    answer(site, "/bounce", 302, "Location", elsewhere + "bounced?key=1", new byte[0]);
    json("/search", 200, "{\"results\":[{\"url\":\"" + elsewhere + "found\"}]}");
    desk.environment = desk.environment.with("SELVEDGE_WEB_SEARCH_BASE_URL", url(site, "/"));
    desk.set("SELVEDGE_WEB_SEARCH_PROVIDER", "searxng");
    desk.personSays(false);
    says("talk", "Read (" + elsewhere + "start), please.");
    says("talk/1", "Fetch " + elsewhere + "?key=1");
    desk.text("web_search", "query", "wool");
    desk.text("web_extract", "url", url(site, "/page"));

    desk.connection = "talk/1";
    for (String given : List.of("start#top", "next_(part)?a=1", "found")) {
      assertThat(desk.refusal("web_extract", "url", elsewhere + given)).contains("private_hosts");
    }
    assertThat(desk.questions).isEmpty();
    for (String written :
        List.of(elsewhere + "start?key=1", elsewhere + "?key=1", url(site, "/bounce"))) {
      assertThat(desk.refusal("web_extract", "url", written)).contains("consent");
    }
    assertThat(desk.questions).hasSize(3).allMatch(question -> question.endsWith("?key=1"));
    desk.connection = "another";
    assertThat(desk.refusal("web_extract", "url", elsewhere + "start")).contains("consent");

    desk.set("SELVEDGE_WEB_APPROVAL", "always");
    assertThat(desk.refusal("web_search", "query", "wool")).contains("consent");
    desk.personSays(true);
    assertThat(desk.text("web_extract", "url", url(site, "/page"))).contains("[On]");
    desk.personSays(false);
    desk.set("SELVEDGE_WEB_APPROVAL", "never");
    assertThat(desk.refusal("web_extract", "url", elsewhere)).contains("private_hosts");
    desk.set("SELVEDGE_WEB_APPROVAL", "unseen");
    desk.set("SELVEDGE_WEB_TRUSTED_HOSTS", "127.0.0.1");
    assertThat(desk.refusal("web_extract", "url", elsewhere)).contains("private_hosts");
  }

  private void says(String session, String message) {
    desk.core
        .dispatcher()
        .registry()
        .toolsets()
        .get("web")
        .hooks()
        .getFirst()
        .on(
            new AgentHook.Scene(session, "some/model", "cli"),
            new AgentEvent.BeforeTurn(message, List::of, true));
  }

  @Test
  void whatCannotBeReadSaysWhy() throws IOException {
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    try (GZIPOutputStream zip = new GZIPOutputStream(bomb)) {
      zip.write(new byte[17 << 20]);
    }
    answer(site, "/bomb", 200, "Content-Encoding", "gzip", bomb.toByteArray());
    answer(site, "/loop", 302, "Location", "/loop", new byte[0]);
    answer(site, "/song", 200, "Content-Type", "audio/mpeg", AUDIO);
    Map.of(
            "/bomb",
            "over the limit",
            "/loop",
            "redirects over",
            "/song",
            "not text",
            "/absent",
            "404")
        .forEach(
            (path, why) ->
                assertThat(desk.refusal("web_extract", "url", url(site, path))).contains(why));

    site.createContext("/stall", exchange -> requests.add("stalling"));
    desk.progress =
        new Progress() {
          @Override
          public void report(String stage, long done, long total) {}

          @Override
          public boolean isCancelled() {
            return requests.contains("stalling");
          }
        };
    assertThat(desk.refusal("web_extract", "url", url(site, "/stall"))).contains("cancelled");
  }

  @Test
  void eachSearchServiceIsAskedInItsOwnWay() {
    assertThat(desk.refusal("web_search", "query", "x")).contains("web.search.provider");
    json(
        "/search",
        200,
        "{\"results\":[{\"title\":\"List<T>\",\"url\":\"https://a.example\",\"content\":\"First\"},{\"title\":\"Second\"}]}");
    json(
        "/res/v1/web/search",
        200,
        "{\"web\":{\"results\":[{\"title\":\"T\",\"url\":\"https://b.example\",\"description\":\"<strong>a</strong>"
            + " &amp; b\"}]}}");
    json("/shut/", 401, "{\"error\":\"no such key as let-me-in\"}");
    desk.environment =
        desk.environment
            .with("SELVEDGE_WEB_SEARCH_BASE_URL", url(site, "/"))
            .with("BRAVE_API_KEY", "usual")
            .with("MINE", "let-me-in");

    desk.set("SELVEDGE_WEB_SEARCH_PROVIDER", "searxng");
    assertThat(desk.text("web_search", "query", "a&b", "max_results", 1))
        .isEqualTo("List<T> <https://a.example>\nFirst");
    assertThat(requests.getLast()).startsWith("GET /search?format=json&q=a%26b ");
    desk.set("SELVEDGE_WEB_SEARCH_PROVIDER", "brave");
    assertThat(desk.text("web_search", "query", "q")).isEqualTo("T <https://b.example>\na & b");
    assertThat(requests.getLast()).doesNotContain("usual");
    desk.set("SELVEDGE_WEB_SEARCH_API_KEY_ENV", "MINE");
    desk.text("web_search", "query", "q");
    assertThat(requests.getLast()).contains("count=5", "X-subscription-token=[let-me-in]");
    desk.set("SELVEDGE_WEB_SEARCH_PROVIDER", "tavily");
    assertThat(desk.text("web_search", "query", "q")).contains("First", "Second");
    assertThat(requests.getLast())
        .contains("POST /search", "Bearer let-me-in", "{\"query\":\"q\",\"max_results\":5}");
    desk.set("SELVEDGE_WEB_SEARCH_BASE_URL", url(site, "/shut"));
    assertThat(desk.refusal("web_search", "query", "q"))
        .contains("401", "MINE")
        .doesNotContain("let-me-in");
  }

  @Test
  void speechLandsInTheWorkspaceAndCanBeUndone() {
    assertThat(desk.refusal("text_to_speech", "text", "Hi")).contains("tts.provider");
    answer(site, "/v1/", 200, "Content-Type", "audio/mpeg", AUDIO);
    desk.environment =
        desk.environment
            .with("SELVEDGE_TTS_BASE_URL", url(site, "/v1"))
            .with("SELVEDGE_TTS_API_KEY_ENV", "MINE")
            .with("MINE", "let-me-in");
    assertThat(desk.offered())
        .contains("web_extract")
        .doesNotContain("text_to_speech", "web_search");
    desk.set("SELVEDGE_TTS_PROVIDER", "openai");
    assertThat(desk.offered()).contains("text_to_speech");
    assertThat(desk.refusal("text_to_speech", "text", "Hi")).contains("tts.model");
    desk.set("SELVEDGE_TTS_MODEL", "reader");
    desk.text("text_to_speech", "text", "Hi", "output_path", "out/hi.wav");
    assertThat(desk.project.resolve("out/hi.wav")).hasBinaryContent(AUDIO);
    assertThat(desk.refusal("text_to_speech", "text", "Hi", "output_path", "out/hi.wav"))
        .contains("exists");
    assertThat(desk.refusal("text_to_speech", "text", "Hi", "output_path", "../hi.mp3"))
        .contains("outside");
    assertThat(requests)
        .singleElement()
        .asString()
        .contains(
            "POST /v1/audio/speech",
            "Bearer let-me-in",
            "\"input\":\"Hi\"",
            "\"response_format\":\"wav\"");
    desk.owner("undo_edits");
    assertThat(desk.project.resolve("out/hi.wav")).doesNotExist();

    desk.set("SELVEDGE_TTS_PROVIDER", "elevenlabs");
    assertThat(desk.refusal("text_to_speech", "text", "Hi", "voice", "../x"))
        .contains("voice's id");
    assertThat(desk.text("text_to_speech", "text", "Hi", "voice", "abc"))
        .startsWith("Wrote speech-");
    assertThat(requests.getLast())
        .contains("POST /v1/text-to-speech/abc", "Xi-api-key=[let-me-in]");
  }

  private HttpServer start() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    server.start();
    servers.add(server);
    return server;
  }

  private void json(String path, int status, String body) {
    answer(site, path, status, "Content-Type", "application/json", body.getBytes(UTF_8));
  }

  private void answer(
      HttpServer server, String path, int status, String header, String value, byte[] body) {
    server.createContext(path, exchange -> send(exchange, status, header, value, body));
  }

  private void send(HttpExchange exchange, int status, String header, String value, byte[] body)
      throws IOException {
    try (exchange) {
      requests.add(
          exchange.getRequestMethod()
              + " "
              + exchange.getRequestURI()
              + " "
              + exchange.getRequestHeaders().entrySet()
              + " "
              + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      exchange.getResponseHeaders().set(header, value);
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static String authority(HttpServer server) {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private static String url(HttpServer server, String path) {
    return "http://" + authority(server) + path;
  }
}
