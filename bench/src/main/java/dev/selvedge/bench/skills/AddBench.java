package dev.selvedge.bench.skills;

import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.bench.Workbench;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.encoder.Embedder;
import dev.selvedge.search.encoder.Encoder;
import dev.selvedge.search.encoder.OnnxEncoder;
import dev.selvedge.search.index.Generations;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.index.Notes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Times adding the corpus to an empty home, beside the encoder alone on the same texts. */
public final class AddBench {
  public static final Suite SUITE = new Suite("add", "speed of skills add", true, AddBench::run);

  /** The bare encoder runs on one text in this many, and its time is scaled up. */
  private static final int SAMPLE = 8;

  private AddBench() {}

  private static void run(Workbench bench) throws Exception {
    Path home = bench.scratch("home");
    bench.time(bench.selvedge(home, "skills", "find", "unpack the native libraries first"));
    long start = System.nanoTime();
    Process add =
        Homes.addCorpus(bench, home)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    awaitWords(new Generations(home.resolve("skills/index")), add);
    double searchable = Timings.secondsSince(start);
    if (add.waitFor() != 0) {
      throw new IOException("The add failed with exit code " + add.exitValue());
    }
    double whole = Timings.secondsSince(start);

    try (OpenHome open = new OpenHome(bench, home)) {
      List<OpenHome.Indexed> skills = open.skills();
      double bare = bareEncoder(open, skills);
      bench.table(
          "Adding " + Units.count(skills.size(), "skill") + " from the corpus's dumps",
          "What",
          "Measured",
          "Target");
      bench.row(
          "Until all are found by their words", rate(skills.size(), searchable), "1,000 a second");
      bench.row("The whole add", Timings.format(whole), null);
      bench.row("Baseline: the bare encoder on the same texts", Timings.format(bare), null);
      bench.row(
          "Whole add over bare encoder",
          String.format(Locale.ROOT, "%.2fx", whole / bare),
          "at most 1.5x");
      double synthetic =
          Double.parseDouble(Files.readString(Homes.synthetic(bench).resolve(Homes.ADD_SECONDS)));
      bench.row(
          "The synthetic skills in a 1 GiB heap, vectors cached (timed when the fixture was made)",
          rate(Homes.SYNTHETIC_SIZE - skills.size(), synthetic),
          "completes");
    }
  }

  /** Returns when the index has a new commit that holds all of the catalog's skills. */
  private static void awaitWords(Generations index, Process add)
      throws IOException, InterruptedException {
    Path folder = index.folder(index.current().orElseThrow());
    try (Snapshot before = Snapshot.open(folder)) {
      while (!add.waitFor(100, TimeUnit.MILLISECONDS)) {
        try (Snapshot after = before.newer().orElse(null)) {
          if (after != null && Notes.of(after).generation() > Notes.of(before).generation()) {
            return;
          }
        }
      }
    }
  }

  private static double bareEncoder(OpenHome home, List<OpenHome.Indexed> skills) {
    List<String> texts =
        new ArrayList<>(
            skills.stream()
                .filter(new DistinctText())
                .map(skill -> Embedder.summaryText(skill.entry()))
                .toList());
    texts.addAll(
        home.context
            .database()
            .list(
                "SELECT content FROM skill_vector WHERE content LIKE 'word:%'",
                row -> row.text("content").substring("word:".length())));
    List<String> sample =
        IntStream.range(0, texts.size()).filter(i -> i % SAMPLE == 0).mapToObj(texts::get).toList();
    Encoder encoder = OnnxEncoder.builtIn(home.context.folder().resolve("native"));
    encoder.encodeDocuments(sample.subList(0, 50));
    long start = System.nanoTime();
    encoder.encodeDocuments(sample);
    return Timings.secondsSince(start) * texts.size() / sample.size();
  }

  private static String rate(int skills, double seconds) {
    return Timings.format(seconds)
        + ", "
        + Units.number(Math.round(skills / seconds))
        + " a second";
  }

  /** Identical skills are embedded once. */
  private static final class DistinctText implements Predicate<OpenHome.Indexed> {
    private final Set<String> seen = new HashSet<>();

    @Override
    public boolean test(OpenHome.Indexed skill) {
      return seen.add(skill.skill().textSha256());
    }
  }
}
