package dev.selvedge.skills.rank;

import static java.util.Objects.requireNonNull;

import dev.selvedge.search.encoder.Vector;
import dev.selvedge.search.index.Match;
import dev.selvedge.search.index.Signal;
import dev.selvedge.search.index.Snapshot;
import dev.selvedge.search.table.TermStatistics;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.skills.index.NamedTechnologies;
import dev.selvedge.skills.index.SkillDocuments;
import dev.selvedge.skills.project.TechStack;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The matches of one search, with each one's measure on every {@link RankingFactor}. */
@SuppressWarnings("EnumOrdinal") // A search reads thousands of factors, and a map would box each.
public final class ScoredMatches {
  private static final RankingFactor[] FACTORS = RankingFactor.values();

  /** A product that this many publishers mention is half as likely to be someone's own. */
  private static final double WELL_KNOWN = 8;

  private static final int LEADERS = 10;

  /** These are written as names, but a skill for a file format ties nobody to a product. */
  private static final Set<String> FILE_FORMATS =
      Set.copyOf(
          NamedTechnologies.termsOf(
              "csv docx epub gif html json markdown odp ods odt pdf png pptx svg xlsx xml yaml"));

  final Task task;
  final Snapshot.Found found;
  final TopicMatch subjects;
  private final Set<String> asked;
  private final Set<String> inProject;
  private final Set<String> ofLanguages;
  private final boolean asksForVersion;
  private final Vector meaning;

  /** The share of the best matches that are written for some programming language. */
  private final double aboutCode;

  private final int taskLanguages;
  private final int projectLanguages;
  private final Map<String, Integer> namesakes = new HashMap<>();
  private final Map<Match, double[]> factors = new HashMap<>();

  public ScoredMatches(Task task, Snapshot.Found found) {
    this.task = task;
    this.found = found;
    subjects = new TopicMatch(task, found);
    taskLanguages = task.languages();
    projectLanguages = taskLanguages == 0 ? task.stack().languages() : 0;
    asked = new HashSet<>(NamedTechnologies.termsOf(task.text()));
    asked.addAll(TechStack.ofLanguages(taskLanguages).terms());
    asksForVersion = asked.stream().anyMatch(ScoredMatches::isVersion);
    inProject = task.stack().terms();
    ofLanguages = TechStack.ofLanguages(projectLanguages).terms();
    meaning = TermTable.shipped().encode(found.terms());
    aboutCode =
        (1.0
                + matches().stream()
                    .limit(LEADERS)
                    .filter(it -> SkillDocuments.languagesOf(it.marks()) != 0)
                    .count())
            / (LEADERS + 1);
    List<NamedTechnologies> namings =
        matches().stream().map(match -> NamedTechnologies.read(match.label())).toList();
    namings.forEach(it -> it.terms().forEach(term -> namesakes.merge(term, 1, Integer::sum)));
    for (int i = 0; i < namings.size(); i++) {
      double[] values = new double[FACTORS.length];
      for (RankingFactor factor : FACTORS) {
        values[factor.ordinal()] = measure(factor, matches().get(i), namings.get(i));
      }
      factors.put(matches().get(i), values);
    }
  }

  public List<Match> matches() {
    return found.matches();
  }

  /** From zero for a query of a few words to one for a task that is spelled out. */
  public double length() {
    return Math.clamp(Math.log((found.length() + 1) / 7.0) / Math.log(3), 0, 1);
  }

  public double factor(RankingFactor factor, Match match) {
    return requireNonNull(factors.get(match))[factor.ordinal()];
  }

  private double measure(RankingFactor factor, Match match, NamedTechnologies naming) {
    int languages = SkillDocuments.languagesOf(match.marks());
    return switch (factor) {
      case WORDS -> match.signal(Signal.WORDS);
      case HEADLINE -> match.signal(Signal.HEADLINE);
      case LIKELIHOOD -> match.signal(Signal.LIKELIHOOD);
      case PHRASES -> match.signal(Signal.PHRASES);
      case PROXIMITY -> match.signal(Signal.PROXIMITY);
      case PASSAGE -> match.signal(Signal.PASSAGE);
      case MEANING -> match.signal(Signal.MEANING);
      case NAME -> nearness(naming.terms());
      case ENCODER -> match.signal(Signal.ENCODED);
      case GIST -> match.signal(Signal.GIST);
      case CONSENSUS -> match.signal(Signal.CONSENSUS);

      case SIBLING -> sibling(naming);

      case VERSION -> version(naming);
      case PRODUCT -> -mostUnshown(naming.terms(), TermStatistics::productWeight);
      case CONTEXT ->
          -Math.max(
              mostUnshown(naming.terms(), ScoredMatches::privacy),
              mostUnshown(naming.ties(), ScoredMatches::privacy));
      case LANGUAGE ->
          taskLanguages == 0 || languages == 0 ? 0 : (languages & taskLanguages) != 0 ? 1 : -1;
      // The stack settles which of the skills on a topic comes first, and lifts none that is off
      // it.
      case STACK -> (languages & projectLanguages) == 0 ? 0 : onTopic(naming);
      case OTHER_STACK ->
          projectLanguages != 0 && languages != 0 && (languages & projectLanguages) == 0 ? -1 : 0;
    };
  }

  private double onTopic(NamedTechnologies naming) {
    // Its topic may lie beside the stack's names, as in react-testing, or in one of them, as in
    // pytest.
    double near =
        Math.max(
            nearness(without(naming.terms(), inProject)),
            nearness(without(naming.terms(), ofLanguages)));
    return (0.3 + shareOfNameShown(naming)) * Math.sqrt(aboutCode * Math.max(0, near));
  }

  private static List<String> without(List<String> terms, Set<String> others) {
    return terms.stream().filter(term -> !others.contains(term)).toList();
  }

  private double nearness(List<String> terms) {
    return meaning.cosine(TermTable.shipped().encode(terms));
  }

  /** How much of a skill's name the task or the project shows, by the rarity of its terms. */
  double shareOfNameShown(NamedTechnologies naming) {
    double all = 1e-9;
    double shown = 0;
    for (String term : naming.terms()) {
      double rarity = TermTable.shipped().usage(term).rarity();
      all += rarity;
      shown += isShown(term) ? rarity : 0;
    }
    return shown / all;
  }

  private boolean isShown(String term) {
    return asked.contains(term) || inProject.contains(term);
  }

  private double mostUnshown(List<String> terms, ToDoubleFunction<TermStatistics> weight) {
    double most = 0;
    for (String term : terms) {
      if (!isShown(term) && !isVersion(term) && !FILE_FORMATS.contains(term)) {
        most = Math.max(most, weight.applyAsDouble(TermTable.shipped().usage(term)));
      }
    }
    return most;
  }

  /** How likely a term is the name of something that few people use. */
  private static double privacy(TermStatistics usage) {
    return Math.clamp(2 * usage.proper() - 0.6, 0, 1)
        / (1 + Math.pow(usage.publishers() / WELL_KNOWN, 2));
  }

  private double sibling(NamedTechnologies naming) {
    double most = 0;
    for (String term : naming.terms()) {
      if (asked.contains(term)) {
        double scarcity = Math.log((Finder.POOL + 1.0) / requireNonNull(namesakes.get(term)));
        most = Math.max(most, scarcity * TermTable.shipped().usage(term).productWeight());
      }
    }
    return most;
  }

  /** From one, if the task has every version in the name, to minus one, if it has only others. */
  private double version(NamedTechnologies naming) {
    List<String> terms = naming.terms();
    if (!asksForVersion
        || terms.stream().noneMatch(term -> !isVersion(term) && asked.contains(term))) {
      return 0;
    }
    return terms.stream()
        .filter(ScoredMatches::isVersion)
        .mapToInt(term -> asked.contains(term) ? 1 : -1)
        .average()
        .orElse(0);
  }

  private static boolean isVersion(String term) {
    return term.length() <= 4
        && Character.isDigit(term.charAt(0))
        && Character.isDigit(term.charAt(term.length() - 1));
  }
}
