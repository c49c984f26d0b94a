package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Progress;
import dev.selvedge.api.Resources;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.skills.InProcessHome.Indexed;
import dev.selvedge.bench.skills.QuerySets.Example;
import dev.selvedge.bench.skills.QuerySets.Kind;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.search.index.EntryWriter;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.SearchDocument;
import dev.selvedge.skills.rank.Ranker;
import dev.selvedge.skills.rank.ScoredMatches;
import dev.selvedge.skills.rank.Task;
import dev.selvedge.skills.source.Origin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Runs the examples against the whole corpus, and against other catalogs made from it. */
final class RankingRuns {
  static final String CORPUS = "Corpus";
  static final String STARTER = "The `starter` sources";
  static final String WITHOUT_SUBJECTS = "Corpus, less half of the subjects";

  static final String NEAR_MISSES = "10 to 1,000 skills, one of them a near miss";

  /** What the labels say of a task in one catalog. */
  enum Cover {
    COVERED,
    LACKING,
    /** No skill is labelled as relevant, but one may be; or the message is no task. */
    UNSURE
  }

  /** One search, before any judging. */
  record Trial(Example example, String catalog, int catalogSize, Cover cover, ScoredMatches pool) {
    boolean isRelevant(Match match) {
      return example.best().contains(match.id());
    }

    /** The matches that may be offered, best first. */
    List<Ranker.Scored> ordered(Ranker judge) {
      return judge.order(pool).stream().filter(it -> !Ranker.isWithheld(it.match())).toList();
    }
  }

  /** How many catalogs of a size are drawn, and for how many tasks each holds an answer. */
  private record Draw(int size, int catalogs, int tasks) {}

  private static final List<Draw> DRAWS =
      List.of(
          new Draw(3, 60, 3), new Draw(10, 160, 7), new Draw(100, 24, 50), new Draw(1_000, 4, 250));

  final List<Trial> all = new ArrayList<>();

  /**
   * The skills that make a catalog cover a task. A pattern also matches names by chance, as
   * "temporal" does in genomics, so of its skills only those count that a search of the corpus
   * reads closely.
   */
  private final IdentityHashMap<Example, List<Long>> answers = new IdentityHashMap<>();

  RankingRuns(BenchContext bench, InProcessHome home, List<Indexed> skills, List<Example> examples)
      throws Exception {
    List<Example> searched =
        examples.stream().filter(it -> it.fold() != QuerySets.ALWAYS_LEARNED).toList();
    home.index.read(Progress.NONE, snapshot -> search(snapshot, CORPUS, searched));
    List<Example> anywhere =
        searched.stream().filter(it -> it.task().stack().names().isEmpty()).toList();
    List<Example> tasks =
        anywhere.stream().filter(it -> !requireNonNull(answers.get(it)).isEmpty()).toList();
    List<Example> chat = anywhere.stream().filter(it -> !it.kind().needsSkill()).toList();
    searchAmong(starter(skills), STARTER, anywhere);
    for (int half = 0; half < 2; half++) {
      searchWithoutSubjects(bench, skills, tasks, half);
    }
    Map<Long, Indexed> byKey = new HashMap<>();
    skills.forEach(skill -> byKey.put(skill.entry().id(), skill));
    Map<Example, Long> nearMisses = nearMisses();
    Random random = new Random(1);
    for (Draw draw : DRAWS) {
      for (int catalog = 0; catalog < draw.catalogs(); catalog++) {
        List<Example> asked = new ArrayList<>(some(tasks, draw.tasks(), random));
        Set<Indexed> held = new LinkedHashSet<>();
        for (Example task : asked) {
          some(requireNonNull(answers.get(task)), 1, random)
              .forEach(key -> held.add(byKey.get(key)));
        }
        List<Example> missed =
            some(List.copyOf(nearMisses.keySet()), Math.min(draw.size() / 4, 12), random);
        missed.forEach(task -> held.add(byKey.get(nearMisses.get(task))));
        while (held.size() < draw.size()) {
          held.add(skills.get(random.nextInt(skills.size())));
        }
        asked.addAll(some(tasks, draw.tasks(), random));
        asked.addAll(some(chat, draw.tasks() / 2, random));
        // A user's own skills are often a few lines long, where published ones run to pages.
        boolean brief = catalog % 3 == 2 && draw.size() <= 100;
        String name = Units.count(draw.size(), "skill") + (brief ? ", cut short" : "");
        List<Indexed> catalogSkills =
            brief ? held.stream().map(RankingRuns::cutShort).toList() : List.copyOf(held);
        try (EntryWriter writer = EntryWriter.inMemory()) {
          fill(writer, catalogSkills);
          try (Snapshot snapshot = writer.snapshot()) {
            search(snapshot, name, asked);
            search(snapshot, NEAR_MISSES, missed);
          }
        }
      }
    }
  }

  /** For specialist tasks, the skill that comes nearest without being on the subject. */
  private Map<Example, Long> nearMisses() {
    Map<Example, Long> misses = new LinkedHashMap<>();
    for (Trial trial : all) {
      if (trial.catalog().equals(STARTER)
          && trial.cover() == Cover.LACKING
          && trial.example().kind() == Kind.SPECIALIST) {
        misses.put(trial.example(), trial.pool().matches().getFirst().id());
      }
    }
    return misses;
  }

  private static Indexed cutShort(Indexed skill) {
    SearchDocument whole = skill.entry();
    return new Indexed(
        skill.skill(),
        new SearchDocument(
            whole.id(),
            whole.title(),
            Texts.head(whole.summary(), 300),
            Texts.head(whole.body(), 200),
            whole.marks(),
            whole.label()));
  }

  static List<Indexed> starter(List<Indexed> skills) {
    Set<String> sources = Resources.text(Origin.class, "starter.txt").lines().collect(toSet());
    return skills.stream().filter(it -> sources.contains(it.skill().source())).toList();
  }

  /** Takes out every skill that names the subject of one half of the specialist tasks. */
  private void searchWithoutSubjects(
      BenchContext bench, List<Indexed> skills, List<Example> tasks, int half) throws Exception {
    List<Example> specialist = tasks.stream().filter(it -> it.kind() == Kind.SPECIALIST).toList();
    Set<Long> gone =
        specialist.stream()
            .filter(task -> (task.subject().hashCode() >> 3 & 1) == half)
            .flatMap(task -> task.related().stream())
            .collect(toSet());
    List<Indexed> held = skills.stream().filter(it -> !gone.contains(it.entry().id())).toList();
    String stamp =
        TermTable.shipped().id()
            + held.stream().map(it -> it.entry().hashCode()).toList().hashCode();
    Path folder =
        bench.fixture(
            "without-subjects-" + half,
            stamp,
            empty -> {
              try (EntryWriter writer = EntryWriter.open(empty)) {
                fill(writer, held);
              }
            });
    try (Snapshot snapshot = Snapshot.open(folder)) {
      search(snapshot, WITHOUT_SUBJECTS, specialist);
    }
  }

  private void searchAmong(Collection<Indexed> held, String catalog, List<Example> asked)
      throws IOException {
    try (EntryWriter writer = EntryWriter.inMemory()) {
      fill(writer, held);
      try (Snapshot snapshot = writer.snapshot()) {
        search(snapshot, catalog, asked);
      }
    }
  }

  private static void fill(EntryWriter writer, Collection<Indexed> held) throws IOException {
    for (Indexed skill : held) {
      writer.add(skill.entry(), null);
    }
    writer.commit(Map.of());
  }

  private boolean search(Snapshot snapshot, String catalog, List<Example> asked)
      throws IOException {
    Set<Long> held = Arrays.stream(snapshot.ids()).boxed().collect(toSet());
    for (Example example : asked) {
      Task task = example.task();
      ScoredMatches pool = new ScoredMatches(task, snapshot.search(task.toQuery(Set.of(), 0)));
      boolean covered =
          answers.computeIfAbsent(example, _ -> answersIn(pool, example)).stream()
                  .anyMatch(held::contains)
              || (catalog.equals(CORPUS) && !example.best().isEmpty())
              || (catalog.equals(STARTER) && example.kind() == Kind.COMMON);
      Cover cover =
          covered ? Cover.COVERED : example.isLackedBy(held) ? Cover.LACKING : Cover.UNSURE;
      all.add(new Trial(example, catalog, held.size(), cover, pool));
    }
    return true;
  }

  private static List<Long> answersIn(ScoredMatches pool, Example example) {
    return example.kind().isDev()
        ? List.copyOf(example.best())
        : pool.matches().stream().map(Match::id).filter(example.best()::contains).toList();
  }

  private static <T> List<T> some(List<T> items, int count, Random random) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(count, items.size()));
  }
}
