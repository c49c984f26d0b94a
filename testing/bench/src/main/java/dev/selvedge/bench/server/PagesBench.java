package dev.selvedge.bench.server;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.skills.BenchHomes;
import dev.selvedge.testkit.Http;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Times the pages on which a person browses the catalog, over HTTP. */
public final class PagesBench {
  public static final Suite SUITE =
      new Suite(
          "pages",
          "browsing pages on the corpus",
          false,
          bench -> run(bench, "the corpus", BenchHomes.corpus(bench)));
  public static final Suite LARGE =
      new Suite(
          "pages-large",
          "the same on 250,000 synthetic skills",
          false,
          bench -> run(bench, "250,000 synthetic skills", BenchHomes.synthetic(bench)));

  private static final int ROUNDS = 15;
  private static final List<String> PAGES =
      List.of(
          "/health",
          "/",
          "/?offset=4800",
          "/?q=legal",
          "/?q=data&sort=rating",
          "/?topic=react&sort=recent",
          "/?sort=name",
          "/?q=write+a+postmortem+for+an+outage",
          "/sources",
          "/source?source=builtin",
          "/skill?source=builtin&skill=write-a-skill");

  private PagesBench() {}

  private static void run(BenchContext bench, String size, Path home) throws IOException {
    String key = ServerProcess.newKey(bench, home, "reader");
    try (ServerProcess server = ServerProcess.start(bench, home)) {
      Http member = server.http().as(key);
      bench.table(
          "Pages on " + size + "; /health is the baseline", "Page", "First", "Median of " + ROUNDS);
      for (String page : PAGES) {
        double first = time(member, page);
        Timings later = new Timings();
        for (int round = 0; round < ROUNDS; round++) {
          later.add(time(member, page));
        }
        bench.row("`" + page + "`", Timings.format(first), Timings.format(later.median()));
      }
    }
  }

  private static double time(Http member, String page) throws IOException {
    long start = System.nanoTime();
    Http.Answer answer = member.get(page);
    if (answer.status() != 200 || answer.text().contains("notice bad")) {
      throw new IOException(page + " failed, so it is not worth timing");
    }
    return Timings.secondsSince(start);
  }
}
