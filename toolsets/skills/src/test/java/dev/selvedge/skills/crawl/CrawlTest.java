package dev.selvedge.skills.crawl;

import static dev.selvedge.skills.TestHome.skill;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.skills.TestHome;
import dev.selvedge.skills.intake.CatalogChanges;
import dev.selvedge.skills.source.UnreachableSource;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.testkit.GitRepository;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API and the site are fakes on loopback; the repositories that they name are real. */
class CrawlTest {
  private static final Instant FIRST_CREATED = Instant.parse("2024-01-01T00:00:00Z");

  @TempDir Path folder;
  private final Map<String, byte[]> site = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger requestsLeft = new AtomicInteger(Integer.MAX_VALUE);
  private final AtomicBoolean slowDownOnce = new AtomicBoolean();
  private HttpServer server;
  private String base;
  private Environment environment;
  private TestHome home;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/api/", this::api);
    server.createContext(
        "/",
        exchange ->
            reply(
                exchange,
                site.containsKey(exchange.getRequestURI().getPath()) ? 200 : 404,
                site.getOrDefault(exchange.getRequestURI().getPath(), new byte[1])));
    server.start();
    base = "http://127.0.0.1:" + server.getAddress().getPort();
    environment =
        Environment.isolatedIn(folder)
            .with("SELVEDGE_SKILLS_GITHUB_URL", "file://" + folder.resolve("hub"))
            .with("SELVEDGE_SKILLS_GITHUB_API_URL", base + "/api");
    home = new TestHome(environment);
  }

  @AfterEach
  void stop() {
    home.close();
    server.stop(0);
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  /** An owner with 2,500 repositories of one topic, made an hour apart; all but four are forks. */
  private void api(HttpExchange exchange) throws IOException {
    String uri = exchange.getRequestURI().toString();
    if (requestsLeft.decrementAndGet() < 0) {
      exchange.getResponseHeaders().add("x-ratelimit-remaining", "0");
      exchange
          .getResponseHeaders()
          .add(
              "x-ratelimit-reset",
              String.valueOf(Instant.now().plusSeconds(3_000).getEpochSecond()));
      reply(exchange, 403, "{}".getBytes(UTF_8));
      return;
    }
    if (slowDownOnce.getAndSet(false)) {
      exchange.getResponseHeaders().add("retry-after", "1");
      reply(exchange, 429, "{}".getBytes(UTF_8));
      return;
    }
    requests.add(uri);
    Matcher created =
        Pattern.compile("created:(\\S+?)\\.\\.([^&]+)")
            .matcher(String.valueOf(exchange.getRequestURI().getQuery()));
    boolean search = created.find();
    List<Integer> all =
        IntStream.range(0, 2_500)
            .filter(
                i ->
                    !search
                        || (!FIRST_CREATED
                                .plusSeconds(3_600L * i)
                                .isBefore(Instant.parse(created.group(1)))
                            && !FIRST_CREATED
                                .plusSeconds(3_600L * i)
                                .isAfter(Instant.parse(created.group(2)))))
            .boxed()
            .toList();
    int page = uri.contains("&page=") ? Integer.parseInt(uri.replaceFirst(".*&page=", "")) : 1;
    if (page * 100 < (search ? Math.min(1_000, all.size()) : all.size())) {
      exchange
          .getResponseHeaders()
          .add(
              "link",
              "<"
                  + base
                  + uri.replaceFirst("&page=.*", "")
                  + "&page="
                  + (page + 1)
                  + ">; rel=\"next\"");
    }
    var items =
        all.stream()
            .skip((page - 1) * 100L)
            .limit(100)
            .map(i -> Map.of("full_name", "acme/r" + i, "fork", i % 833 != 0))
            .toList();
    Object body =
        uri.endsWith("/users/acme")
            ? Map.of("type", "Organization")
            : search ? Map.of("total_count", all.size(), "items", items) : items;
    reply(exchange, 200, Json.compact(body).getBytes(UTF_8));
  }

  private String repository(String name, String path, String text) throws IOException {
    GitRepository repository = new GitRepository(folder.resolve("hub/" + name));
    repository.git("config", "uploadpack.allowFilter", "true");
    repository.write(path, text);
    return repository.commit();
  }

  private void makeOwner() throws IOException {
    repository("acme/r0", "SKILL.md", skill("knit", "Knit a scarf."));
    repository("acme/r833", "README.md", "No skill here.");
    assertThat(new GitRepository(folder.resolve("hub/acme/r1666")).folder()).exists();
    repository("acme/r2499", "a/SKILL.md", skill("sew", "Sew a hem."));
  }

  @Test
  void aTopicIsListedPastTheThousandResultsOfOneSearch() throws IOException {
    makeOwner();
    slowDownOnce.set(true);
    assertThat(home.add("topic:crafts"))
        .satisfies(changes -> assertThat(changes.failed()).isEmpty())
        .extracting(CatalogChanges::sources)
        .isEqualTo(List.of("acme/r0", "acme/r2499"));
  }

  @Test
  void aCrawlStoppedByTheRateLimitKeepsItsFindsAndGoesOnWithoutRepeatingARequest()
      throws IOException {
    makeOwner();
    requestsLeft.set(5);
    assertThat(home.add("owner:acme").failed())
        .singleElement()
        .extracting(UnreachableSource::code)
        .isEqualTo("RATE_LIMITED");
    assertThat(home.names()).containsExactly("knit");

    requestsLeft.set(100);
    assertThat(home.add("owner:acme"))
        .extracting(CatalogChanges::added, CatalogChanges::unchanged, CatalogChanges::failed)
        .containsExactly(1L, 1L, List.of());
    assertThat(requests)
        .doesNotHaveDuplicates()
        .anyMatch(uri -> uri.startsWith("/api/orgs/acme/repos"));
  }

  @Test
  void aMarketplaceLeadsToItsOwnAndOtherRepositoriesButNeverToALocalPath() throws IOException {
    String pinned = repository("other/kit", "plugins/sew/SKILL.md", skill("sew", "Sew a hem."));
    repository("other/kit", "plugins/sew/SKILL.md", skill("sew", "Changed since."));
    home.write("private/SKILL.md", skill("private", "Not to be read."));
    repository("acme/market", "plugins/knit/skills/knit/SKILL.md", skill("knit", "Knit a scarf."));
    repository(
        "acme/market",
        ".claude-plugin/marketplace.json",
        """
        {"plugins": [
          {"name": "knit", "source": "./plugins/knit"},
          {"name": "sew", "source": {"source": "git-subdir", "url": "other/kit", "path": "plugins/sew", "sha": "%s"}},
          {"name": "packed", "source": {"source": "npm", "package": "x"}},
          {"name": "local", "source": {"source": "url", "url": "%s"}}]}
        """
            .formatted(pinned, folder.resolve("private")));
    assertThat(home.add("marketplace:acme/market").failed())
        .extracting(UnreachableSource::source)
        .containsExactly("plugin packed", "plugin local");
    assertThat(home.skills())
        .extracting(skill -> skill.path("description").asString())
        .containsExactly("Knit a scarf.", "Sew a hem.");
  }

  @Test
  void aSitesIndexIsReadInBothFormsAndADownloadMustMatchItsDigest() throws IOException {
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(archive)) {
      zip.putNextEntry(new ZipEntry("SKILL.md"));
      zip.write(skill("sew", "Sew a hem.").getBytes(UTF_8));
    }
    byte[] knit = skill("knit", "Knit a scarf.").getBytes(UTF_8);
    site.putAll(
        Map.of(
            "/files/knit.md",
            knit,
            "/team/.well-known/agent-skills/sew.zip",
            archive.toByteArray(),
            "/.well-known/skills/knit/SKILL.md",
            knit));
    site.put(
        "/.well-known/skills/index.json",
        "{\"skills\": [{\"name\": \"knit\", \"files\": [\"SKILL.md\"]}]}".getBytes(UTF_8));
    site.put(
        "/team/.well-known/agent-skills/index.json",
        Json.compact(
                Map.of(
                    "skills",
                    List.of(
                        Map.of(
                            "name",
                            "knit",
                            "type",
                            "skill-md",
                            "url",
                            "/files/knit.md",
                            "digest",
                            "sha256:" + Sha256.of(knit)),
                        Map.of(
                            "name",
                            "sew",
                            "type",
                            "archive",
                            "url",
                            "sew.zip",
                            "digest",
                            "sha256:" + Sha256.of(archive.toByteArray())),
                        Map.of(
                            "name",
                            "swapped",
                            "type",
                            "skill-md",
                            "url",
                            "/files/knit.md",
                            "digest",
                            "sha256:" + Sha256.of("other")))))
            .getBytes(UTF_8));
    assertThat(home.add(base, base + "/team").skipped())
        .singleElement()
        .extracting(SkippedFile::reason)
        .asString()
        .contains("digest");
    assertThat(home.names()).containsExactly("knit", "knit", "sew");
  }
}
