package dev.selvedge.gateway.report;

import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The prose of a report. It refers to a figure as <code>{{id}}</code>, and types none itself. */
public record Narrative(@Nullable Integer format, List<Part> sections) {
  private static final Pattern REFERENCE = Pattern.compile("\\{\\{\\s*+([^{}\\s]*+)\\s*+}}");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?iU)\\S*\\p{N}\\S*|\\b(?:zero|one(?!"
              + " (?:of|another)\\b)|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundreds?|thousands?|millions?|dozens?|half|twice|doubled?|tripled?)\\b");
  private static final Pattern ALL_WELL =
      Pattern.compile(
          "(?i)\\b(?:healthy|all (?:is"
              + " )?(?:well|good|clear|green)|(?:met|meets|exceed\\w+|above|within|on) (?:\\w+"
              + " )?(?:target|sla|objective)s?|(?:target|sla|objective)s? (?:was|were|is|are|has"
              + " been|have been) (?:met|achieved)|no (?:issues|problems|concerns|action)|nothing"
              + " to report|excellent|perfect|flawless|running (?:normally|smoothly)|is good|is"
              + " fine)\\b");
  private static final Pattern TROUBLE =
      Pattern.compile(
          "(?i)\\b(?:breach\\w*|missed|violat\\w+|below (?:\\w+"
              + " )?(?:target|sla)|unhealthy|degraded|unacceptable|poor|at risk|urgent\\w*|action"
              + " (?:is )?(?:needed|required)|failed to meet)\\b");
  private static final Pattern NEGATION =
      Pattern.compile(
          "(?i)(?:\\b(?:no|not|never|none|nothing|without|neither)\\b|n't)[^.;,]{0,40}$");
  private static final int MAX_TEXT = 4_000;

  /**
   * The prose of one section. {@code status} and {@code metrics} are there to inform its writer.
   */
  public record Part(
      String id,
      ReportMetrics.@Nullable Status status,
      @Nullable Map<String, String> metrics,
      String text) {}

  static Narrative plain(ReportMetrics metrics) {
    return new Narrative(
        1,
        metrics.sections().stream()
            .map(
                section ->
                    new Part(
                        section.id(),
                        section.status(),
                        section.metrics().stream()
                            .collect(
                                Collectors.toMap(
                                    ReportMetrics.Metric::id,
                                    metric -> metric.label() + ": " + metric.text(),
                                    (first, _) -> first,
                                    LinkedHashMap::new)),
                        section.prose()))
            .toList());
  }

  /**
   * A section's prose with its figures filled in. One that the writer left out keeps the plain
   * prose.
   */
  public String textOf(ReportMetrics.Section section, ReportMetrics metrics) {
    Map<String, ReportMetrics.Metric> figures = metrics.byId();
    String text =
        sections.stream()
            .filter(part -> part.id().equals(section.id()) && !part.text().isBlank())
            .map(Part::text)
            .findFirst()
            .orElse(section.prose());
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    Optional.ofNullable(figures.get(reference.group(1)))
                        .map(ReportMetrics.Metric::text)
                        .orElse("no data")));
  }

  List<String> problems(ReportMetrics metrics) {
    List<String> problems = new ArrayList<>();
    Map<String, ReportMetrics.Section> known =
        metrics.sections().stream()
            .collect(
                Collectors.toMap(
                    ReportMetrics.Section::id, section -> section, (first, _) -> first));
    for (Part part : sections) {
      ReportMetrics.Section section = known.get(part.id());
      if (section == null) {
        problems.add(
            "There is no section '"
                + part.id()
                + "'."
                + DidYouMean.suggest(part.id(), known.keySet()));
      } else if (part.text().length() > MAX_TEXT) {
        problems.add(part.id() + ": the text is over " + Units.number(MAX_TEXT) + " characters.");
      } else {
        check(part, section, metrics).forEach(problem -> problems.add(part.id() + ": " + problem));
      }
    }
    return problems;
  }

  private static List<String> check(
      Part part, ReportMetrics.Section section, ReportMetrics metrics) {
    List<String> problems = new ArrayList<>();
    Set<String> ids = metrics.byId().keySet();
    REFERENCE
        .matcher(part.text())
        .results()
        .map(reference -> reference.group(1))
        .filter(id -> !ids.contains(id))
        .forEach(
            id -> problems.add("there is no metric '" + id + "'." + DidYouMean.suggest(id, ids)));
    String words = REFERENCE.matcher(part.text()).replaceAll(" ");
    Set<String> names = namesIn(metrics);
    NUMBER
        .matcher(words)
        .results()
        .map(number -> number.group().replaceAll("^\\p{Punct}+|(?:'s)?[.,;:!?)\"]*$", ""))
        .filter(number -> !names.contains(number))
        .forEach(
            number ->
                problems.add(
                    "'" + number + "' is a typed number. Refer to a metric as {{id}} instead."));
    if (part.status() != null && part.status() != section.status()) {
      problems.add(
          "its status is " + JsonShape.nameOf(section.status()) + ", and prose cannot change it.");
    }
    claim(words, section.status())
        .ifPresent(
            said ->
                problems.add(
                    "'"
                        + said
                        + "' contradicts its status, which is "
                        + JsonShape.nameOf(section.status())
                        + "."));
    return problems;
  }

  /** A phrase that, with any negation before it, says the opposite of the status. */
  private static Optional<String> claim(String words, ReportMetrics.Status status) {
    boolean good = status == ReportMetrics.Status.GOOD;
    Predicate<MatchResult> negated =
        found -> NEGATION.matcher(words.substring(0, found.start())).find();
    return Stream.concat(
            (good ? TROUBLE : ALL_WELL).matcher(words).results().filter(negated.negate()),
            (good ? ALL_WELL : TROUBLE)
                .matcher(words)
                .results()
                .filter(negated)
                .filter(
                    _ ->
                        status != ReportMetrics.Status.NO_DATA
                            && status != ReportMetrics.Status.INCOMPLETE))
        .map(MatchResult::group)
        .findFirst();
  }

  /** Names with digits in them, such as a host or an interface, are not figures. */
  private static Set<String> namesIn(ReportMetrics metrics) {
    Stream<String> cells =
        metrics.sections().stream()
            .flatMap(section -> section.tables().stream())
            .flatMap(table -> table.rows().stream())
            .flatMap(List::stream)
            .filter(cell -> cell.status() == null)
            .flatMap(cell -> Arrays.stream(cell.text().split("[\\s,]+", -1)));
    return Stream.concat(
            cells.filter(word -> word.matches("\\p{L}.*")).filter(word -> word.matches(".*\\d.*")),
            Stream.of("P95", metrics.api()))
        .collect(Collectors.toSet());
  }
}
