package dev.selvedge.bench.skills;

import dev.selvedge.api.Progress;
import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.source.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** Runs the examples against the whole corpus, and against small catalogs drawn from it. */
final class Trials {
  /** One search, before any judging. */
  record Trial(
      Example example, int catalogSize, boolean whole, boolean covered, Snapshot.Found found) {
    boolean isRelevant(Match match) {
      return example.relevant().contains(match.id());
    }
  }

  /** How many catalogs of a size are drawn, and for how many tasks each holds an answer. */
  record Draw(int size, int catalogs, int tasks) {}

  static final List<Draw> DRAWS =
      List.of(
          new Draw(3, 120, 3),
          new Draw(10, 120, 8),
          new Draw(100, 20, 50),
          new Draw(1_000, 3, 300));

  final List<Trial> hybrid = new ArrayList<>();
  final List<Trial> wordsOnly = new ArrayList<>();

  Trials(OpenHome home, List<OpenHome.Indexed> skills, List<Example> examples) throws IOException {
    List<Example> searched =
        examples.stream().filter(it -> it.fold() != QuerySets.ALWAYS_LEARNED).toList();
    home.index.read(
        Progress.NONE,
        snapshot -> {
          for (Example example : searched) {
            search(snapshot, example, true, example.kind().needsSkill());
          }
          return true;
        });
    Map<Long, OpenHome.Indexed> byKey = new LinkedHashMap<>();
    skills.stream()
        .filter(skill -> !skill.skill().source().equals(Origin.BUILT_IN.name()))
        .forEach(skill -> byKey.put(skill.entry().id(), skill));
    List<OpenHome.Indexed> all = List.copyOf(byKey.values());
    List<Example> tasks = searched.stream().filter(it -> !it.relevant().isEmpty()).toList();
    List<Example> others = searched.stream().filter(it -> !it.kind().needsSkill()).toList();
    Random random = new Random(1);
    for (Draw draw : DRAWS) {
      for (int catalog = 0; catalog < draw.catalogs(); catalog++) {
        List<Example> asked = new ArrayList<>(some(tasks, draw.tasks(), random));
        Map<Long, OpenHome.Indexed> held = new LinkedHashMap<>();
        for (Example task : asked) {
          List<OpenHome.Indexed> answers =
              task.relevant().stream()
                  .flatMap(key -> Stream.ofNullable(byKey.get(key)))
                  .sorted(Comparator.comparing(skill -> skill.skill().ref().toString()))
                  .toList();
          some(answers, 1, random).forEach(skill -> held.put(skill.entry().id(), skill));
        }
        while (held.size() < draw.size()) {
          OpenHome.Indexed filler = all.get(random.nextInt(all.size()));
          held.put(filler.entry().id(), filler);
        }
        asked.addAll(some(tasks, draw.tasks() / 2 + 1, random));
        asked.addAll(some(others, draw.tasks(), random));
        searchAmong(held, asked);
      }
    }
  }

  /** The hybrid trials again, on a catalog that holds the corpus and more. */
  List<Trial> repeatOn(OpenHome larger) {
    return larger.index.read(
        Progress.NONE,
        snapshot -> {
          List<Trial> trials = new ArrayList<>();
          for (Trial trial : hybrid.stream().filter(Trial::whole).toList()) {
            Example example = trial.example();
            Snapshot.Found found =
                snapshot.search(
                    List.of(example.query().query()),
                    () -> Optional.of(example.vector()),
                    Finder.POOL);
            trials.add(new Trial(example, snapshot.size(), true, trial.covered(), found));
          }
          return trials;
        });
  }

  private void searchAmong(Map<Long, OpenHome.Indexed> held, List<Example> asked)
      throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      for (OpenHome.Indexed skill : held.values()) {
        writer.add(skill.entry(), skill.embedding());
      }
      writer.commit(Map.of());
      try (Snapshot snapshot = writer.snapshot()) {
        for (Example example : asked) {
          search(snapshot, example, false, example.relevant().stream().anyMatch(held::containsKey));
        }
      }
    }
  }

  private void search(Snapshot snapshot, Example example, boolean whole, boolean covered)
      throws IOException {
    List<String> texts = List.of(example.query().query());
    hybrid.add(
        new Trial(
            example,
            snapshot.size(),
            whole,
            covered,
            snapshot.search(texts, () -> Optional.of(example.vector()), Finder.POOL)));
    wordsOnly.add(
        new Trial(
            example,
            snapshot.size(),
            whole,
            covered,
            snapshot.search(texts, Optional::empty, Finder.POOL)));
  }

  private static <T> List<T> some(List<T> items, int count, Random random) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(count, items.size()));
  }
}
