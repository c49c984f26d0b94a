package dev.selvedge.bench.skills;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.audit.Verdict;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.Suite;
import dev.selvedge.bench.Timings;
import dev.selvedge.formats.json.JsonLines;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.sources.manifest.Manifest;
import dev.selvedge.sources.manifest.SkillNames;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Installing and restoring, beside the {@code skills} CLI on the same local repositories. */
public final class InstallBench {
  public static final Suite SUITE =
      new Suite(
          "install",
          "installing and restoring skills, beside the skills CLI",
          true,
          InstallBench::run);

  private static final int SOURCES = 10;
  private static final int LOCKED_OF_EACH = 5;
  private static final int SKILLS_IN_EACH = 15;
  private static final int ROUNDS = 5;

  private InstallBench() {}

  private static void run(BenchContext bench) throws Exception {
    Path repositories = bench.fixture("install", "1", folder -> makeRepositories(bench, folder));
    List<Path> sources =
        IntStream.range(0, SOURCES).mapToObj(i -> repositories.resolve("source-" + i)).toList();
    Path lock = bench.scratch("locked");
    Path usedHome = bench.scratch("used-home");
    List<String> wanted =
        new ArrayList<>(List.of("skills", "install", "--project", "--host", "claude"));
    for (Path source : sources) {
      lockedOf(source).forEach(name -> wanted.add("file://" + source + "@" + name));
    }
    bench.time(bench.selvedge(usedHome, wanted.toArray(String[]::new)).directory(lock.toFile()));

    Map<String, Timings> timings = new LinkedHashMap<>();
    BiConsumer<String, Double> record =
        (name, seconds) -> timings.computeIfAbsent(name, _ -> new Timings()).add(seconds);
    for (int round = 0; round < ROUNDS; round++) {
      String first =
          "file://"
              + requireNonNullElse(
                  System.getenv("SELVEDGE_BENCH_REPOSITORY"), sources.getFirst().toString());
      String[] install = {"skills", "install", first, "--project", "--host", "claude,codex"};
      record.accept(
          "Install a source into two hosts: Selvedge, empty home",
          bench.time(
              bench
                  .selvedge(bench.scratch("home"), install)
                  .directory(bench.scratch("project").toFile())));
      Path home = bench.scratch("home");
      bench.time(bench.selvedge(home, "skills", "sources"));
      record.accept(
          "The same: Selvedge, a home that has been used",
          bench.time(bench.selvedge(home, install).directory(bench.scratch("project").toFile())));
      String[] add = {"add", first, "-y", "-s", "*", "-a", "claude-code", "codex"};
      record.accept(
          "The same: npx skills add",
          bench.time(Node.npxSkills(bench.scratch("user"), bench.scratch("project"), add)));
      record.accept(
          "The same: that CLI started by node, without npx",
          bench.time(Node.skillsCli(bench.scratch("user"), bench.scratch("project"), add)));

      Path clone = bench.scratch("project");
      Path place = Path.of(".claude/skills/selvedge-lock.json");
      Files.createDirectories(clone.resolve(".claude/skills"));
      Files.copy(lock.resolve(place), clone.resolve(place));
      record.accept(
          "Restore 50 skills from 10 sources: Selvedge, empty home",
          bench.time(
              bench
                  .selvedge(bench.scratch("home"), "skills", "install", "--locked")
                  .directory(clone.toFile())));
      Path project = bench.scratch("project");
      double total = 0;
      for (Path source : sources) {
        List<String> words =
            new ArrayList<>(List.of("add", "file://" + source, "-y", "-a", "claude-code", "-s"));
        words.addAll(lockedOf(source));
        total +=
            bench.time(
                Node.npxSkills(bench.scratch("user"), project, words.toArray(String[]::new)));
      }
      record.accept("The same skills: npx skills add, once for each source", total);
    }
    bench.table("The median of " + ROUNDS + " rounds, taken in turn.", "Job", "Time");
    timings.forEach((name, times) -> bench.row(name, Timings.format(times.median())));
  }

  private static List<String> lockedOf(Path source) throws IOException {
    try (Stream<Path> folders = Files.list(source.resolve("skills"))) {
      return folders
          .map(folder -> String.valueOf(folder.getFileName()))
          .sorted()
          .limit(LOCKED_OF_EACH)
          .toList();
    }
  }

  /** Of the corpus's skills that pass the audit, and whose frontmatter the CLI can read. */
  private static void makeRepositories(BenchContext bench, Path folder) throws Exception {
    Map<String, String> skills = new LinkedHashMap<>();
    JsonLines.read(
        bench.shared("data/skills/corpus/00.jsonl.xz"),
        Manifest.MAX_BYTES,
        new JsonLines.Listener() {
          @Override
          public void value(long line, JsonNode value) {
            String text = value.path("text").asString();
            if (skills.size() < SOURCES * SKILLS_IN_EACH && !text.contains("internal: true")) {
              byte[] bytes = text.getBytes(UTF_8);
              Manifest manifest = Manifest.read(bytes, "");
              if (manifest.strict()
                  && SkillNames.isValid(manifest.name())
                  && new SkillFiles(List.of(new SkillFiles.File(Manifest.FILE_NAME, false, bytes)))
                          .audit()
                          .verdict()
                      == Verdict.PASS) {
                skills.putIfAbsent(manifest.name(), text);
              }
            }
          }

          @Override
          public void problem(long line, String reason) {
            bench.note(reason);
          }
        });
    Iterator<Map.Entry<String, String>> next = skills.entrySet().iterator();
    for (int source = 0; source < SOURCES; source++) {
      GitRepository repository = new GitRepository(folder.resolve("source-" + source));
      for (int i = 0; i < SKILLS_IN_EACH; i++) {
        Map.Entry<String, String> skill = next.next();
        repository.write("skills/" + skill.getKey() + "/SKILL.md", skill.getValue());
      }
      repository.commit();
    }
  }
}
