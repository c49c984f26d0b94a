package dev.selvedge.bench.skills;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.selvedge.api.Resources;
import dev.selvedge.bench.Workbench;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.search.encoder.Vector;
import dev.selvedge.skills.index.ChosenEncoder;
import dev.selvedge.skills.rank.LabelledQuery;
import dev.selvedge.skills.rank.Meaning;
import dev.selvedge.skills.source.Origin;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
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

  /** Where an example comes from, and how much it counts in fitting the order and the wording. */
  enum Kind {
    PUBLISHER_PROMPT(1, 0.5),
    BENCHMARK_TASK(1.5, 0.5),
    SHARED_PLAIN(0, 0),
    OWN_PLAIN(1.5, 2),
    CHATTY_REQUEST(0, 2),
    TRIGGER_PHRASE(0, 0.1),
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

  /** A labelled message, with its vector and the index keys of its relevant skills. */
  record Example(LabelledQuery query, Kind kind, int fold, Vector vector, Set<Long> relevant) {}

  private record Draft(LabelledQuery query, Kind kind, int fold) {}

  private QuerySets() {}

  static List<LabelledQuery> shared(Workbench bench, String name) {
    return LabelledQuery.read(
        bench.shared("data/skills/queries/" + name + ".jsonl"), new ArrayList<>());
  }

  static List<String> lines(String resource) {
    return Resources.text(QuerySets.class, resource)
        .lines()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }

  static List<Example> all(Workbench bench, OpenHome home, List<OpenHome.Indexed> skills) {
    List<Draft> drafts = new ArrayList<>(dev(shared(bench, "dev")));
    shared(bench, "plain")
        .forEach(query -> drafts.add(new Draft(query, Kind.SHARED_PLAIN, NEVER_LEARNED)));
    for (String line : lines("plain-requests.tsv")) {
      drafts.add(new Draft(labelByName(line, skills), Kind.OWN_PLAIN, drafts.size() % FOLDS));
    }
    for (String line : lines("no-skill.txt")) {
      Kind kind = line.length() > LONG_MESSAGE ? Kind.LONG_NO_SKILL : Kind.SHORT_NO_SKILL;
      drafts.add(new Draft(labelled(line, List.of()), kind, drafts.size() % FOLDS));
    }
    for (String line : lines("chatty-requests.txt")) {
      drafts.add(new Draft(labelled(line, List.of()), Kind.CHATTY_REQUEST, drafts.size() % FOLDS));
    }
    triggers(skills)
        .forEach(
            phrase ->
                drafts.add(
                    new Draft(labelled(phrase, List.of()), Kind.TRIGGER_PHRASE, ALWAYS_LEARNED)));

    Map<String, Long> keys = new HashMap<>();
    skills.forEach(
        skill ->
            LabelledQuery.namesOf(skill.skill())
                .forEach(name -> keys.put(name, skill.entry().id())));
    ChosenEncoder encoder = home.encoders.builtIn();
    return drafts.parallelStream()
        .map(
            draft ->
                new Example(
                    draft.query(),
                    draft.kind(),
                    draft.fold(),
                    Meaning.encode(encoder::encodeQuery, draft.query().query(), List.of()),
                    draft.query().relevant().stream()
                        .flatMap(name -> Stream.ofNullable(keys.get(name)))
                        .collect(toSet())))
        .toList();
  }

  /** All of a publisher's queries share a fold; the largest publishers are dealt out first. */
  private static List<Draft> dev(List<LabelledQuery> queries) {
    Map<String, List<LabelledQuery>> byPublisher = new TreeMap<>();
    List<Draft> drafts = new ArrayList<>();
    for (LabelledQuery query : queries) {
      if (query.relevant().isEmpty()) {
        drafts.add(new Draft(query, Kind.SHARED_NO_SKILL, drafts.size() % FOLDS));
      } else {
        String first = query.relevant().getFirst();
        byPublisher
            .computeIfAbsent(first.substring(0, first.indexOf(':')), _ -> new ArrayList<>())
            .add(query);
      }
    }
    List<List<LabelledQuery>> groups =
        byPublisher.values().stream()
            .sorted(Comparator.comparingInt(group -> -group.size()))
            .toList();
    for (int group = 0; group < groups.size(); group++) {
      for (LabelledQuery query : groups.get(group)) {
        boolean task = requireNonNullElse(query.set(), "").startsWith("skillsbench");
        drafts.add(
            new Draft(query, task ? Kind.BENCHMARK_TASK : Kind.PUBLISHER_PROMPT, group % FOLDS));
      }
    }
    return drafts;
  }

  private static LabelledQuery labelByName(String line, List<OpenHome.Indexed> skills) {
    String[] cells = line.split("\t", -1);
    Predicate<String> named = Pattern.compile("(^|-)(" + cells[1] + ")").asPredicate();
    return labelled(
        cells[0],
        skills.stream()
            .map(OpenHome.Indexed::skill)
            .filter(
                skill ->
                    named.test(
                        skill.name().toLowerCase(Locale.ROOT).replace(' ', '-').replace('_', '-')))
            .map(skill -> skill.ref().toString())
            .toList());
  }

  /** What authors quote in a description as things that a user might say. */
  private static List<String> triggers(List<OpenHome.Indexed> skills) {
    return skills.stream()
        .filter(skill -> !skill.skill().source().equals(Origin.BUILT_IN.name()))
        .flatMap(skill -> QUOTED.matcher(skill.skill().description()).results())
        .map(quoted -> requireNonNull(quoted.group(1)))
        .filter(phrase -> phrase.contains(" "))
        .distinct()
        .sorted(Comparator.comparing(phrase -> Sha256.of(phrase)))
        .limit(MAX_TRIGGERS)
        .toList();
  }

  private static LabelledQuery labelled(String text, List<String> relevant) {
    return new LabelledQuery(null, text, List.of(), relevant, List.of());
  }
}
