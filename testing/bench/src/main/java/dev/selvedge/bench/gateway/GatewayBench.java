package dev.selvedge.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Resources;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.StdioSession;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.cli.Wiring;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.gateway.spec.SpecCompiler;
import dev.selvedge.gateway.spec.SpecText;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Search quality and the cost of the guards, each beside its baseline. */
public final class GatewayBench {
  public static final Suite SUITE =
      new Suite(
          "gateway",
          "operation search against BM25, and what the guards add to a GET",
          true,
          GatewayBench::run);

  private static final int ROUNDS = 1_500;
  private static final Pattern WORD = Pattern.compile("[a-z0-9]+");
  private static final List<String> GITHUB_QUERIES =
      List.of(
          "create a repository",
          "list open pull requests",
          "who starred this project",
          "rerun a failed workflow",
          "add a label to an issue",
          "download a release asset",
          "protect a branch",
          "members of a team");

  private record Query(String api, String query, List<String> relevant) {}

  private GatewayBench() {}

  private static void run(BenchContext bench) throws Exception {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    byte[] reply =
        Json.compact(
                Collections.nCopies(
                    10,
                    Map.of(
                        "login",
                        "someone",
                        "id",
                        7,
                        "html_url",
                        "https://example.com/someone",
                        "site_admin",
                        false)))
            .getBytes(UTF_8);
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              exchange.sendResponseHeaders(200, reply.length);
              try (OutputStream out = exchange.getResponseBody()) {
                out.write(reply);
              }
            });
    server.start();
    String url = "http://127.0.0.1:" + server.getAddress().getPort();
    Path home = bench.scratch("gateway");
    try (Core core =
        Core.start(bench.environment(home), Wiring.parts().toArray(NamedToolset[]::new))) {
      Timings adding = new Timings();
      for (String api :
          List.of("tmdb", "spotify", "github", "gitea", "stripe", "discord", "netbox")) {
        time(
            api.equals("github") ? adding : new Timings(),
            () ->
                call(
                    core,
                    "add_api",
                    Json.object()
                        .put("name", api)
                        .put("url", url)
                        .put("read_rate", 1_000_000)
                        .put("spec", bench.shared("data/openapi/" + api + ".json.xz").toString())));
      }
      recall(bench, core);
      everyday(bench, core);
      speed(bench, core, url, home, adding.percentile(1));
    } finally {
      server.stop(0);
    }
  }

  private static void recall(BenchContext bench, Core core) throws IOException {
    List<Query> queries =
        Files.readAllLines(bench.shared("data/openapi/queries.jsonl")).stream()
            .map(line -> Json.read(line, Query.class))
            .toList();
    Map<String, Map<String, List<String>>> words = new HashMap<>();
    for (String api : List.of("tmdb", "spotify")) {
      words.put(api, documents(bench, api));
    }
    bench.table(
        "Finding operations: recall",
        "Queries",
        "BM25 @5",
        "Selvedge @5",
        "BM25 @10",
        "Selvedge @10");
    for (String api : List.of("tmdb", "spotify", "all")) {
      List<Query> some =
          queries.stream().filter(query -> api.equals("all") || query.api().equals(api)).toList();
      Function<Query, List<String>> ours = query -> find(core, query);
      Function<Query, List<String>> baseline =
          query -> bm25(requireNonNull(words.get(query.api())), words(query.query()));
      bench.row(
          api + " (" + some.size() + ")",
          recall(some, baseline, 5),
          recall(some, ours, 5),
          recall(some, baseline, 10),
          recall(some, ours, 10));
    }
  }

  private static void everyday(BenchContext bench, Core core) {
    Map<String, List<Query>> groups = new TreeMap<>();
    Resources.text(GatewayBench.class, "everyday-requests.tsv")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> List.of(line.split("\t", -1)))
        .forEach(
            cells ->
                Stream.of(cells.get(1), "spec: " + cells.getFirst(), "all")
                    .forEach(
                        group ->
                            groups
                                .computeIfAbsent(group, _ -> new ArrayList<>())
                                .add(
                                    new Query(
                                        cells.getFirst(),
                                        cells.get(2),
                                        cells.subList(3, cells.size())))));
    Map<String, Map<String, List<String>>> words = new HashMap<>();
    for (String api : List.of("github", "gitea", "stripe", "discord", "netbox")) {
      words.put(api, documents(bench, api));
    }
    bench.table(
        "Everyday requests: the right operation in the first three",
        "Requests",
        "BM25",
        "Selvedge");
    groups.forEach(
        (group, some) ->
            bench.row(
                group + " (" + some.size() + ")",
                hits(
                    some,
                    query -> bm25(requireNonNull(words.get(query.api())), words(query.query()))),
                hits(some, query -> find(core, query))));
  }

  private static double hits(List<Query> queries, Function<Query, List<String>> search) {
    return queries.stream()
            .filter(
                query -> search.apply(query).stream().limit(3).anyMatch(query.relevant()::contains))
            .count()
        / (double) queries.size();
  }

  private static List<String> find(Core core, Query query) {
    return call(
            core,
            "find_operations",
            Json.object().put("api", query.api()).put("query", query.query()))
        .path("operations")
        .valueStream()
        .map(found -> found.path("method").asString() + " " + found.path("path").asString())
        .toList();
  }

  private static Map<String, List<String>> documents(BenchContext bench, String api) {
    return SpecCompiler.compile(SpecText.of(bench.shared("data/openapi/" + api + ".json.xz")))
        .operations()
        .stream()
        .collect(
            Collectors.toMap(
                each -> each.label(),
                each -> words(each.label() + " " + each.summary() + " " + each.description())));
  }

  private static double recall(
      List<Query> queries, Function<Query, List<String>> search, int depth) {
    return queries.stream()
        .mapToDouble(
            query ->
                search.apply(query).stream().limit(depth).filter(query.relevant()::contains).count()
                    / (double) query.relevant().size())
        .average()
        .orElseThrow();
  }

  private static List<String> bm25(Map<String, List<String>> documents, List<String> query) {
    double usualLength = documents.values().stream().mapToInt(List::size).average().orElseThrow();
    Map<String, Double> scores = new TreeMap<>();
    for (String word : query) {
      long holders =
          documents.values().stream().filter(document -> document.contains(word)).count();
      double rarity = Math.log(1 + (documents.size() - holders + 0.5) / (holders + 0.5));
      documents.forEach(
          (name, document) -> {
            int count = Collections.frequency(document, word);
            scores.merge(
                name,
                rarity * count / (count + 1.2 * (0.25 + 0.75 * document.size() / usualLength)),
                Double::sum);
          });
    }
    return scores.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }

  private static void speed(BenchContext bench, Core core, String url, Path home, double adding)
      throws Exception {
    Timings search = new Timings();
    Timings direct = new Timings();
    Timings guarded = new Timings();
    try (HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
      for (int round = 0; round < 2 * ROUNDS; round++) {
        boolean warm = round >= ROUNDS;
        String query = GITHUB_QUERIES.get(round / 5 % GITHUB_QUERIES.size());
        if (round % 5 == 0) {
          time(
              warm ? search : new Timings(),
              () ->
                  call(
                      core,
                      "find_operations",
                      Json.object().put("api", "github").put("query", query)));
        }
        time(
            warm ? direct : new Timings(),
            () ->
                client.send(
                    HttpRequest.newBuilder(URI.create(url + "/users/someone/followers")).build(),
                    HttpResponse.BodyHandlers.ofString()));
        time(
            warm ? guarded : new Timings(),
            () ->
                call(
                    core,
                    "api_get",
                    Json.object().put("api", "github").put("path", "/users/someone/followers")));
      }
    }
    bench.table("The gateway on GitHub's spec of 1,234 operations", "What", "Selvedge", "Baseline");
    bench.row(
        "Warm search, median and p99",
        Timings.format(search.median()) + ", " + Timings.format(search.percentile(0.99)),
        "");
    bench.row(
        "GET on loopback, median",
        Timings.format(guarded.median()),
        Timings.format(direct.median()) + " direct");
    try (StdioSession session =
        new StdioSession(bench.selvedge(home, "mcp", "--toolsets", "gateway"))) {
      bench.row(
          "Tool list",
          Units.number(Json.compact(session.request("tools/list", "{}")).length()) + " bytes",
          "");
    }
    bench.row(
        "A new process describing one operation",
        Timings.format(
            bench.time(
                bench.selvedge(home, "api", "describe", "POST", "/user/repos", "--api", "github"))),
        Timings.format(adding) + " to read and index the spec");
  }

  private static JsonNode call(Core core, String tool, JsonNode input) {
    return core.dispatcher().call(Caller.owner(), tool, input).orThrow().structured();
  }

  private static void time(Timings timings, Callable<?> work) throws Exception {
    long start = System.nanoTime();
    work.call();
    timings.add(Timings.secondsSince(start));
  }
}
