package dev.selvedge.bench.skills;

import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Release;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.text.Units;
import java.nio.file.Path;
import java.util.Locale;

/** Times adding the corpus to an empty home, beside the last release. */
public final class AddBench {
  public static final Suite SUITE =
      new Suite("add", "speed of skills add, beside 0.2.0", true, AddBench::run);

  private static final int SKILLS = 16_305;

  private AddBench() {}

  /** This build runs before and after the release, so that a change in the machine's load shows. */
  private static void run(BenchContext bench) throws Exception {
    Release previous = Release.previous(bench);
    double before = time(bench, Release.CURRENT);
    double baseline = time(bench, previous);
    double after = time(bench, Release.CURRENT);
    bench.table("The whole add of the corpus", "Build", "Time", "Skills a second", "Times faster");
    row(bench, "This one, first", before, baseline);
    row(bench, previous.name(), baseline, baseline);
    row(bench, "This one, again", after, baseline);
  }

  private static double time(BenchContext bench, Release release) throws Exception {
    Path home = bench.scratch("home");
    bench.time(release.command(bench, home, "skills", "find", "unpack the native libraries first"));
    double seconds = bench.time(release.add(bench, home, bench.shared(BenchHomes.CORPUS)));
    BenchHomes.keepCorpus(bench, release, home);
    return seconds;
  }

  private static void row(BenchContext bench, String build, double seconds, double baseline) {
    bench.row(
        build,
        Timings.format(seconds),
        Units.number(Math.round(SKILLS / seconds)),
        String.format(Locale.ROOT, "%.1f", baseline / seconds));
  }
}
