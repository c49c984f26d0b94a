package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Resources;
import dev.selvedge.bench.BenchContext;
import dev.selvedge.bench.skills.InProcessHome.Indexed;
import dev.selvedge.skills.project.TechStack;
import dev.selvedge.skills.rank.LabelledQuery;
import dev.selvedge.skills.rank.Task;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The labelled messages that the ranking is fitted to and measured on. */
final class QuerySets {
  static final int FOLDS = 5;

  /** The fold of examples that every model may learn from, since none is measured on them. */
  static final int ALWAYS_LEARNED = -1;

  /** The fold of examples that no model learns from. */
  static final int NEVER_LEARNED = -2;

  private static final int LONG_MESSAGE = 90;
  private static final int MAX_TRIGGERS = 1_500;
  private static final Pattern QUOTED = Pattern.compile("[\"“]([a-zA-Z][^\"”\n]{8,80})[\"”]");

  /** Their prompts are about their own products, so a catalog without them has no answer. */
  private static final Pattern OWN_SUBJECT =
      Pattern.compile("(NVIDIA|adobe|confluentinc|samber|UCSB-NLP-Chang)/.*");

  /** Where an example comes from, and how much it counts in fitting the order and the wording. */
  enum Kind {
    PUBLISHER_PROMPT(1, 0.5),
    BENCHMARK_TASK(1.5, 0.5),
    SHARED_PLAIN(0, 0),
    OWN_PLAIN(1.5, 2),
    SPECIALIST(0.5, 0.5),
    COMMON(0.5, 0.5),
    IN_PROJECT(0.5, 0),
    CHATTY_REQUEST(0, 2),
    TRIGGER_PHRASE(0, 0.1),
    EVERYDAY(0, 0.2),
    SHARED_NO_SKILL(0, 1.5),
    SHORT_NO_SKILL(0, 1.5),
    LONG_NO_SKILL(0, 3);

    final double orderWeight;
    final double wordingWeight;

    Kind(double orderWeight, double wordingWeight) {
      this.orderWeight = orderWeight;
      this.wordingWeight = wordingWeight;
    }

    boolean needsSkill() {
      return this != SHARED_NO_SKILL && this != SHORT_NO_SKILL && this != LONG_NO_SKILL;
    }

    /** Plain requests and long chat are the hard cases, and the scarce ones. */
    double needWeight() {
      return this == OWN_PLAIN || this == CHATTY_REQUEST || this == LONG_NO_SKILL ? 2 : 1;
    }

    boolean isDev() {
      return this == PUBLISHER_PROMPT || this == BENCHMARK_TASK;
    }
  }

  /**
   * A labelled message.
   *
   * @param best the index keys of its relevant skills, less those tied to a product that it lacks
   * @param related those of all skills that may be on its subject, where that is known
   * @param subject what it shares with the other tasks of its fold: a pattern, or a publisher
   */
  record Example(
      LabelledQuery query,
      Task task,
      Kind kind,
      int fold,
      SequencedSet<Long> best,
      Set<Long> related,
      String subject) {
    /** Whether the labels show that a catalog with these skills has none for it. */
    boolean isLackedBy(Set<Long> held) {
      boolean labelsSuffice =
          kind == Kind.SPECIALIST
              || held.size() <= (related.isEmpty() ? 10 : 100)
              || OWN_SUBJECT.matcher(subject).matches();
      return labelsSuffice
          && !best.isEmpty()
          && Stream.concat(best.stream(), related.stream()).noneMatch(held::contains);
    }
  }

  private final Labels labels;
  private final List<Example> examples = new ArrayList<>();

  private QuerySets(Labels labels) {
    this.labels = labels;
  }

  static List<LabelledQuery> shared(BenchContext bench, String name) {
    return LabelledQuery.read(
        bench.shared("data/skills/queries/" + name + ".jsonl"), new ArrayList<>());
  }

  static List<String> lines(String resource) {
    return Resources.text(QuerySets.class, resource)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  static List<List<String>> rows(String resource) {
    return lines(resource).stream().map(line -> List.of(line.split("\t", -1))).toList();
  }

  static List<Example> all(BenchContext bench, List<Indexed> skills, Labels labels)
      throws IOException {
    QuerySets sets = new QuerySets(labels);
    sets.addDev(shared(bench, "dev"));
    shared(bench, "plain").forEach(query -> sets.add(query, Kind.SHARED_PLAIN, NEVER_LEARNED, ""));
    rows("plain-requests.tsv").forEach(row -> sets.addByPattern(row, Kind.OWN_PLAIN));
    rows("specialist-tasks.tsv").forEach(row -> sets.addByPattern(row, Kind.SPECIALIST));
    rows("common-tasks.tsv").forEach(row -> sets.addByPattern(row, Kind.COMMON));
    sets.addInProjects();
    for (String line : lines("no-skill.txt")) {
      sets.add(
          line,
          line.length() > LONG_MESSAGE ? Kind.LONG_NO_SKILL : Kind.SHORT_NO_SKILL,
          sets.nextFold());
    }
    lines("small-talk.txt").stream()
        .flatMap(line -> Stream.of(line.split("; ")))
        .forEach(message -> sets.add(message, Kind.SHORT_NO_SKILL, ALWAYS_LEARNED));
    lines("chatty-requests.txt")
        .forEach(line -> sets.add(line, Kind.CHATTY_REQUEST, sets.nextFold()));
    triggers(skills).forEach(phrase -> sets.add(phrase, Kind.TRIGGER_PHRASE, ALWAYS_LEARNED));
    Files.readAllLines(Checkout.root().resolve("testing/bench/python/everyday.txt")).stream()
        .filter(line -> !line.startsWith("#"))
        .flatMap(line -> Stream.of(line.substring(line.indexOf('\t') + 1).split("; ")))
        .forEach(request -> sets.add(request, Kind.EVERYDAY, ALWAYS_LEARNED));
    return sets.examples;
  }

  private int nextFold() {
    return examples.size() % FOLDS;
  }

  private void add(String message, Kind kind, int fold) {
    add(labelled(message, List.of()), kind, fold, "");
  }

  private void add(LabelledQuery query, Kind kind, int fold, String publisher) {
    examples.add(
        new Example(
            query,
            Task.of(query.query()),
            kind,
            fold,
            keys(labels.of(query.relevant())),
            Set.of(),
            publisher));
  }

  /** All of a publisher's queries share a fold; the largest publishers are dealt out first. */
  private void addDev(List<LabelledQuery> queries) {
    Map<String, List<LabelledQuery>> byPublisher = new TreeMap<>();
    for (LabelledQuery query : queries) {
      if (query.relevant().isEmpty()) {
        add(query, Kind.SHARED_NO_SKILL, nextFold(), "");
      } else {
        String first = query.relevant().getFirst();
        byPublisher
            .computeIfAbsent(first.substring(0, first.indexOf(':')), _ -> new ArrayList<>())
            .add(query);
      }
    }
    List<Map.Entry<String, List<LabelledQuery>>> groups =
        byPublisher.entrySet().stream()
            .sorted(Comparator.comparingInt(group -> -group.getValue().size()))
            .toList();
    for (int group = 0; group < groups.size(); group++) {
      for (LabelledQuery query : groups.get(group).getValue()) {
        boolean task = requireNonNullElse(query.set(), "").startsWith("skillsbench");
        add(
            query,
            task ? Kind.BENCHMARK_TASK : Kind.PUBLISHER_PROMPT,
            group % FOLDS,
            groups.get(group).getKey());
      }
    }
  }

  private void addByPattern(List<String> row, Kind kind) {
    String text = row.getFirst();
    String pattern = row.getLast();
    List<Indexed> named = labels.named(pattern);
    List<Indexed> general = named.stream().filter(it -> !labels.isTied(it.skill(), text)).toList();
    List<Indexed> best = kind == Kind.OWN_PLAIN ? general : named;
    examples.add(
        new Example(
            labelled(text, named),
            Task.of(text),
            kind,
            Math.floorMod(pattern.hashCode(), FOLDS),
            keys(best),
            keys(labels.mentioning(pattern)),
            pattern));
  }

  /** Also asks each plain request in some project, where the stack must do it no harm. */
  private void addInProjects() {
    List<List<String>> stacks =
        rows("in-projects.tsv").stream().filter(row -> row.getFirst().startsWith("@")).toList();
    Function<List<String>, TechStack> stackOf = row -> TechStack.named(List.of(row.getFirst()));
    for (Example plain : List.copyOf(examples)) {
      if (plain.kind() == Kind.OWN_PLAIN) {
        Task task =
            new Task(
                plain.task().query(),
                List.of(),
                stackOf.apply(stacks.get(examples.size() % stacks.size())));
        examples.add(
            new Example(
                plain.query(), task, Kind.IN_PROJECT, plain.fold(), plain.best(), Set.of(), ""));
      }
    }
    for (List<String> row : rows("in-projects.tsv")) {
      for (List<String> stack : row.getFirst().startsWith("@") ? List.<List<String>>of() : stacks) {
        Set<Long> onTopic = keys(labels.named(row.getLast()));
        List<Indexed> relevant =
            labels.named("(" + stack.getLast() + ")($|-)").stream()
                .filter(it -> onTopic.contains(it.entry().id()))
                .toList();
        if (!relevant.isEmpty()) {
          Task task = new Task(row.getFirst(), List.of(), stackOf.apply(stack));
          examples.add(
              new Example(
                  labelled(task.query(), relevant),
                  task,
                  Kind.IN_PROJECT,
                  Math.floorMod(row.getLast().hashCode(), FOLDS),
                  keys(relevant),
                  Set.of(),
                  row.getLast()));
        }
      }
    }
  }

  /** What authors quote in a description as things that a user might say. */
  private static List<String> triggers(List<Indexed> skills) {
    return skills.stream()
        .flatMap(skill -> QUOTED.matcher(skill.skill().description()).results())
        .map(quoted -> requireNonNull(quoted.group(1)))
        .filter(phrase -> phrase.contains(" "))
        .distinct()
        .sorted(Comparator.comparingInt(phrase -> phrase.hashCode() * 0x9E3779B9))
        .limit(MAX_TRIGGERS)
        .toList();
  }

  private static SequencedSet<Long> keys(List<Indexed> skills) {
    return new LinkedHashSet<>(skills.stream().map(skill -> skill.entry().id()).toList());
  }

  static LabelledQuery labelled(String text, List<Indexed> relevant) {
    return new LabelledQuery(
        null,
        text,
        List.of(),
        relevant.stream().map(it -> it.skill().ref().toString()).toList(),
        List.of());
  }
}
