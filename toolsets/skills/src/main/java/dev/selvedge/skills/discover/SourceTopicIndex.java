package dev.selvedge.skills.discover;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Resources;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.search.table.TermStatistics;
import dev.selvedge.search.table.TermTable;
import dev.selvedge.search.text.TermTokenizer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which of the {@code starter} and {@code community} sources have skills named after which subject.
 * The file lists the sources on its second line; each further line is a term, then cells that hold
 * a source's place in that list, a colon and its number of such skills.
 */
public final class SourceTopicIndex {
  private static final int MAX_READ = 4_000;

  /** A word that weighs less is a common one, which says nothing of where to look. */
  private static final double MIN_WEIGHT = 0.45;

  private static final Lazy<SourceTopicIndex> SHIPPED = new Lazy<>(SourceTopicIndex::new);

  /** A source that has skills named after a word of the task. */
  public record Lead(
      @Doc("The source; `skills add` takes it") String source,
      @Doc("The word of the task") String subject,
      @Doc("How many of its skills are named after that word") int skills) {}

  private final String text = Resources.text(SourceTopicIndex.class, "subjects.tsv");
  private final List<String> sources =
      List.of(text.lines().skip(1).findFirst().orElseThrow().split("\t", -1));

  private SourceTopicIndex() {}

  public static SourceTopicIndex shipped() {
    return SHIPPED.get();
  }

  /**
   * The {@code wanted} sources for the task's main subject; those for its others too come first.
   */
  public List<Lead> sourcesFor(String task, Predicate<String> wanted) {
    List<String> subjects =
        TermTokenizer.of(Texts.head(task, MAX_READ)).stream()
            .distinct()
            .filter(word -> weight(word) >= MIN_WEIGHT && !leadsFor(word).isEmpty())
            .sorted(Comparator.comparingDouble(word -> -weight(word)))
            .toList();
    if (subjects.isEmpty()) {
      return List.of();
    }
    Map<String, Double> votes = new HashMap<>();
    subjects.forEach(
        word ->
            leadsFor(word).forEach(lead -> votes.merge(lead.source(), weight(word), Double::sum)));
    return leadsFor(subjects.getFirst()).stream()
        .filter(lead -> wanted.test(lead.source()))
        .sorted(Comparator.comparingDouble(lead -> -votes.getOrDefault(lead.source(), 0.0)))
        .toList();
  }

  /** Of two subjects, a product's name says more: "Ansible" over "playbook". */
  private static double weight(String word) {
    TermStatistics usage = TermTable.shipped().usage(TermTokenizer.stem(word));
    return usage.subjectWeight() * (0.6 + usage.proper());
  }

  private List<Lead> leadsFor(String word) {
    int at = text.indexOf("\n" + TermTokenizer.stem(word) + "\t");
    if (at < 0) {
      return List.of();
    }
    return Stream.of(text.substring(at + 1, text.indexOf('\n', at + 1)).split("\t"))
        .skip(1)
        .map(cell -> cell.split(":", -1))
        .map(
            cell ->
                new Lead(sources.get(Integer.parseInt(cell[0])), word, Integer.parseInt(cell[1])))
        .toList();
  }
}
