package dev.selvedge.bench.skills;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Release;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The homes that the skills benchmarks run on. Each release has its own. */
public final class BenchHomes {
  public static final Suite SUITE =
      new Suite(
          "fixtures",
          "make the corpus homes and the synthetic ones ahead of a timed run",
          false,
          bench -> {
            for (Release release : List.of(Release.CURRENT, Release.previous(bench))) {
              bench.note("Ready: " + corpus(bench, release) + " and " + synthetic(bench, release));
            }
          });

  static final int SYNTHETIC_SIZE = 250_000;
  static final String CORPUS = "data/skills/corpus";

  private BenchHomes() {}

  /** A home with the whole corpus, which other parts' benchmarks may use too. */
  public static Path corpus(BenchContext bench) throws Exception {
    return corpus(bench, Release.CURRENT);
  }

  static Path corpus(BenchContext bench, Release release) throws Exception {
    Path dumps = bench.shared(CORPUS);
    Path folder =
        bench.fixture(
            "corpus-" + release.name(),
            CORPUS,
            home -> bench.time(release.add(bench, home, dumps)));
    return caughtUp(bench, release, folder);
  }

  /** Keeps a home that the corpus was just added to, unless there is one. */
  static void keepCorpus(BenchContext bench, Release release, Path home) throws Exception {
    bench.fixture(
        "corpus-" + release.name(),
        CORPUS,
        empty -> Files.move(home, empty, StandardCopyOption.REPLACE_EXISTING));
  }

  public static Path synthetic(BenchContext bench) throws Exception {
    return synthetic(bench, Release.CURRENT);
  }

  /** The corpus, and recombinations of it up to 250,000 skills, added in a 1 GiB heap. */
  static Path synthetic(BenchContext bench, Release release) throws Exception {
    Path corpus = corpus(bench, release);
    Path folder =
        bench.fixture(
            "synthetic-" + release.name(),
            "" + SYNTHETIC_SIZE,
            home -> {
              bench.time(new ProcessBuilder("cp", "-R", corpus + "/.", home.toString()));
              Path dumps = bench.scratch("dumps");
              try (InProcessHome from = new InProcessHome(bench, corpus(bench))) {
                List<InProcessHome.Indexed> skills = from.skills();
                new SyntheticSkills(
                        skills, release.equals(Release.CURRENT) ? Map.of() : vectors(corpus))
                    .write(SYNTHETIC_SIZE - skills.size(), dumps);
              }
              ProcessBuilder add = release.add(bench, home, dumps);
              add.environment().put("SELVEDGE_JAVA_OPTS", "-Xmx1g");
              bench.note("Adding the synthetic skills took " + Timings.format(bench.time(add)));
              Folders.delete(dumps);
            });
    return caughtUp(bench, release, folder);
  }

  /** A kept home may be behind this build's built-in skills, audit rules or index format. */
  private static Path caughtUp(BenchContext bench, Release release, Path home) throws Exception {
    bench.time(release.command(bench, home, "skills", "sync", "builtin"));
    return home;
  }

  /** The vectors in a home of 0.2.0, by the hash of their SKILL.md. */
  private static Map<String, byte[]> vectors(Path home) throws SQLException {
    Map<String, byte[]> vectors = new HashMap<>();
    try (Connection database =
            DriverManager.getConnection("jdbc:sqlite:" + home.resolve("selvedge.db"));
        Statement query = database.createStatement();
        ResultSet rows =
            query.executeQuery("SELECT substr(content, 1, 64), vector FROM skill_vector")) {
      while (rows.next()) {
        vectors.put(rows.getString(1), rows.getBytes(2));
      }
    }
    return vectors;
  }
}
