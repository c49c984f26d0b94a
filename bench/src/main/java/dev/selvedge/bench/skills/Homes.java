package dev.selvedge.bench.skills;

import dev.selvedge.api.Resources;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Workbench;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.runtime.Core;
import dev.selvedge.search.encoder.OnnxEncoder;
import dev.selvedge.skills.SkillsToolset;
import dev.selvedge.skills.index.VectorCache;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The homes that the skills benchmarks run on. */
public final class Homes {
  public static final Suite SUITE =
      new Suite(
          "fixtures",
          "make the corpus home and the synthetic one ahead of a timed run",
          false,
          bench -> bench.note("Ready: " + corpus(bench) + " and " + synthetic(bench)));

  static final int SYNTHETIC_SIZE = 250_000;

  /** In the synthetic home: the seconds that its add took. */
  static final String ADD_SECONDS = "add-seconds.txt";

  private Homes() {}

  /** The command that adds the whole corpus to a home. */
  static ProcessBuilder addCorpus(Workbench bench, Path home) throws IOException {
    return add(bench, home, bench.shared("data/skills/corpus"));
  }

  private static ProcessBuilder add(Workbench bench, Path home, Path dumps) throws IOException {
    try (Stream<Path> files = Files.list(dumps)) {
      return bench.selvedge(
          home,
          Stream.concat(Stream.of("skills", "add"), files.map(Path::toString).sorted())
              .toArray(String[]::new));
    }
  }

  /** A home with the whole corpus, which other parts' benchmarks may use too. */
  public static Path corpus(Workbench bench) throws Exception {
    Path vectors = vectors(bench);
    Path folder =
        bench.fixture(
            "corpus",
            schemas(bench),
            home -> {
              restoreVectors(bench, vectors, home);
              bench.time(addCorpus(bench, home));
            });
    return caughtUp(bench, folder);
  }

  /** The corpus, and recombinations of it up to 250,000 skills, added in a 1 GiB heap. */
  static Path synthetic(Workbench bench) throws Exception {
    Path corpus = corpus(bench);
    Path vectors = vectors(bench);
    Path folder =
        bench.fixture(
            "synthetic",
            schemas(bench),
            home -> {
              restoreVectors(bench, vectors, home);
              bench.time(addCorpus(bench, home));
              Path dumps = bench.scratch("dumps");
              try (OpenHome from = new OpenHome(bench, corpus);
                  OpenHome to = new OpenHome(bench, home)) {
                List<OpenHome.Indexed> skills = from.skills();
                new Recombiner(skills).write(SYNTHETIC_SIZE - skills.size(), dumps, to.vectors);
              }
              bench.note("Adding the synthetic skills");
              ProcessBuilder add = add(bench, home, dumps);
              add.environment().put("SELVEDGE_JAVA_OPTS", "-Xmx1g");
              Files.writeString(home.resolve(ADD_SECONDS), Double.toString(bench.time(add)));
              Folders.delete(dumps);
            });
    return caughtUp(bench, folder);
  }

  /** A kept home may be behind this build's built-in skills, audit rules or index format. */
  private static Path caughtUp(Workbench bench, Path home) throws Exception {
    bench.time(bench.selvedge(home, "skills", "sync", "builtin"));
    return home;
  }

  /** Changes when a migration that a kept home has already run does. */
  private static String schemas(Workbench bench) {
    try (OpenHome home = new OpenHome(bench, bench.scratch("schemas"));
        SkillsToolset skills = new SkillsToolset(home.context)) {
      return Sha256.of(
          skills.migrations().getFirst().script()
              + Resources.text(Core.class, "1-core.sql")
              + home.vectors.space());
    }
  }

  /** The corpus's vectors on their own, so that a home is made again without embedding. */
  private static Path vectors(Workbench bench) throws Exception {
    String space = VectorCache.spaceOf(OnnxEncoder.BUILT_IN_ID);
    return bench
        .fixture(
            "vectors",
            space,
            folder -> {
              Path home = bench.scratch("embedded");
              bench.time(addCorpus(bench, home));
              saveVectors(bench, home, folder.resolve("vectors"));
            })
        .resolve("vectors");
  }

  private static void saveVectors(Workbench bench, Path home, Path file) throws IOException {
    try (OpenHome open = new OpenHome(bench, home);
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      Map<String, byte[]> vectors =
          open.vectors.read(
              open.context
                  .database()
                  .list("SELECT content FROM skill_vector", row -> row.text("content")));
      out.writeInt(vectors.size());
      for (Map.Entry<String, byte[]> vector : vectors.entrySet()) {
        out.writeUTF(vector.getKey());
        out.writeInt(vector.getValue().length);
        out.write(vector.getValue());
      }
    }
  }

  private static void restoreVectors(Workbench bench, Path file, Path home) throws IOException {
    try (OpenHome open = new OpenHome(bench, home);
        DataInputStream in =
            new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      Map<String, byte[]> vectors = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        vectors.put(in.readUTF(), in.readNBytes(in.readInt()));
      }
      open.vectors.write(vectors);
    }
  }
}
