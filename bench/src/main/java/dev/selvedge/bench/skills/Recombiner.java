package dev.selvedge.bench.skills;

import static java.util.stream.Collectors.joining;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.search.encoder.Embedding;
import dev.selvedge.search.text.Words;
import dev.selvedge.skills.index.VectorCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes synthetic skills, each from parts of three real ones, with the same mixture of their
 * vectors. They have the corpus's words and lengths, and are no copies of each other.
 */
final class Recombiner {
  private static final int PER_SOURCE = 1_000;
  private static final int PER_FILE = 10_000;
  private static final Pattern SECTION = Pattern.compile("\n(?=##? )");

  record Line(String source, String commit, String path, String text) {}

  private record Made(String line, String key, Embedding embedding) {}

  private final List<OpenHome.Indexed> real;

  Recombiner(List<OpenHome.Indexed> real) {
    this.real = real;
  }

  /** Writes dumps into a folder, and their skills' vectors into a cache. */
  void write(int count, Path folder, VectorCache cache) throws IOException {
    for (int start = 0; start < count; start += PER_FILE) {
      List<Made> made =
          IntStream.range(start, Math.min(count, start + PER_FILE))
              .parallel()
              .mapToObj(this::make)
              .toList();
      Files.write(folder.resolve(start + ".jsonl"), made.stream().map(Made::line).toList());
      Map<String, byte[]> vectors = new TreeMap<>();
      made.forEach(skill -> vectors.put(skill.key(), skill.embedding().bytes()));
      cache.write(vectors);
    }
  }

  private Made make(int number) {
    SplittableRandom random = new SplittableRandom(number);
    OpenHome.Indexed first = real.get(random.nextInt(real.size()));
    OpenHome.Indexed second = real.get(random.nextInt(real.size()));
    OpenHome.Indexed third = real.get(random.nextInt(real.size()));
    String name =
        Stream.of(
                share(Words.of(first.entry().title()), 0.6, random),
                share(Words.of(second.entry().title()), 0.4, random))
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
    Embedding mixed =
        new Embedding(
            first.embedding().summary().plus(second.embedding().summary(), 0.67f),
            first
                .embedding()
                .gist()
                .plus(second.embedding().gist(), 0.6f)
                .plus(third.embedding().gist(), 0.25f));
    Line line =
        new Line("synthetic/" + number / PER_SOURCE, "0".repeat(40), number + "/SKILL.md", text);
    return new Made(Json.compact(line), VectorCache.key(Sha256.of(text), name), mixed);
  }

  private static List<String> words(OpenHome.Indexed skill) {
    return List.of(skill.entry().summary().split(" ", -1));
  }

  private static List<String> sections(OpenHome.Indexed skill) {
    return List.of(SECTION.split(skill.entry().body(), -1));
  }

  /** A run of about this share of the parts, from a random place. */
  private static List<String> share(List<String> parts, double share, SplittableRandom random) {
    int size = Math.min(parts.size(), Math.max(1, (int) Math.round(parts.size() * share)));
    int start = random.nextInt(parts.size() - size + 1);
    return parts.subList(start, start + size);
  }
}
