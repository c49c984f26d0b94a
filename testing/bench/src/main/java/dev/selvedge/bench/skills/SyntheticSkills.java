package dev.selvedge.bench.skills;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.json.Json;
import dev.selvedge.search.text.TermTokenizer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes synthetic skills, each from parts of three real ones. They have the corpus's words and
 * lengths, and are no copies of each other.
 */
final class SyntheticSkills {
  private static final int PER_SOURCE = 1_000;
  private static final int PER_FILE = 10_000;
  private static final Pattern SECTION = Pattern.compile("\n(?=##? )");

  /** The space in which 0.2.0 takes vectors from a dump. */
  private static final String OLD_SPACE = "all-minilm-l6-v2-q/1";

  record Carried(String space, String base64) {}

  record Line(String source, String commit, String path, String text, @Nullable Carried vector) {}

  private final List<InProcessHome.Indexed> real;
  private final Map<String, byte[]> vectors;

  /**
   * Given the vectors of 0.2.0, each line carries their mixture, which spares it an hour's work.
   */
  SyntheticSkills(List<InProcessHome.Indexed> real, Map<String, byte[]> vectors) {
    this.real = real;
    this.vectors = vectors;
  }

  /** Writes dumps into a folder. */
  void write(int count, Path folder) throws IOException {
    for (int start = 0; start < count; start += PER_FILE) {
      List<String> lines =
          IntStream.range(start, Math.min(count, start + PER_FILE))
              .parallel()
              .mapToObj(this::make)
              .toList();
      Files.write(folder.resolve(start + ".jsonl"), lines);
    }
  }

  private String make(int number) {
    SplittableRandom random = new SplittableRandom(number);
    InProcessHome.Indexed first = real.get(random.nextInt(real.size()));
    InProcessHome.Indexed second = real.get(random.nextInt(real.size()));
    InProcessHome.Indexed third = real.get(random.nextInt(real.size()));
    String name =
        Stream.of(
                share(TermTokenizer.of(first.entry().title()), 0.6, random),
                share(TermTokenizer.of(second.entry().title()), 0.4, random))
            .flatMap(List::stream)
            .limit(3)
            .collect(joining("-", "", "-" + Integer.toString(number, 36)));
    String description =
        Stream.of(share(words(first), 0.6, random), share(words(second), 0.4, random))
            .flatMap(List::stream)
            .collect(joining(" "));
    String body =
        Stream.of(
                share(sections(first), 0.5, random),
                share(sections(second), 0.3, random),
                share(sections(third), 0.2, random))
            .flatMap(List::stream)
            .collect(joining("\n"));
    String text =
        "---\nname: %s\ndescription: %s\n---\n%s\n"
            .formatted(Json.compact(name), Json.compact(description), body);
    Line line =
        new Line(
            "synthetic/" + number / PER_SOURCE,
            "0".repeat(40),
            number + "/SKILL.md",
            text,
            mixture(first, second));
    return Json.compact(line);
  }

  private @Nullable Carried mixture(InProcessHome.Indexed first, InProcessHome.Indexed second) {
    if (vectors.isEmpty()) {
      return null;
    }
    // That release withheld other skills, and has no vectors for those.
    byte[] any = vectors.values().iterator().next();
    byte[] mixed = vectors.getOrDefault(first.skill().textSha256(), any).clone();
    byte[] other = vectors.getOrDefault(second.skill().textSha256(), any);
    for (int i = 0; i < mixed.length; i++) {
      mixed[i] = (byte) Math.round(0.6 * mixed[i] + 0.4 * other[i]);
    }
    return new Carried(OLD_SPACE, Base64.getEncoder().encodeToString(mixed));
  }

  private static List<String> words(InProcessHome.Indexed skill) {
    return List.of(skill.entry().summary().split(" ", -1));
  }

  private static List<String> sections(InProcessHome.Indexed skill) {
    return List.of(SECTION.split(skill.entry().body(), -1));
  }

  /** A run of about this share of the parts, from a random place. */
  private static List<String> share(List<String> parts, double share, SplittableRandom random) {
    int size = Math.min(parts.size(), Math.max(1, (int) Math.round(parts.size() * share)));
    int start = random.nextInt(parts.size() - size + 1);
    return parts.subList(start, start + size);
  }
}
