package dev.selvedge.audit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Collects findings: the gravest for each rule and line, and a bounded number of each kind. */
final class FindingCollector {
  private static final int MAX_OF_A_KIND = 20;

  private record Place(Rule rule, String file, int line) {}

  private record Kind(Rule rule, Severity severity) {}

  private final Map<Place, Finding> byPlace = new HashMap<>();
  private final Map<Kind, Integer> counts = new HashMap<>();

  /** Reports a match, weighed by how the text around it treats it. */
  void add(Rule rule, Match match) {
    MatchContext stance = MatchContext.of(match);
    add(rule, stance.severity(), match, stance.note());
  }

  void add(Rule rule, Severity severity, Match match, String note) {
    add(rule, severity, match.document(), match.from(), match.to(), note);
  }

  void add(Rule rule, Severity severity, AuditedText document, int from, int to, String note) {
    add(
        rule,
        severity,
        document.path(),
        document.lineAt(from),
        () -> Evidence.of(document.text(), from, to),
        note);
  }

  void add(
      Rule rule, Severity severity, String file, int line, Supplier<String> evidence, String note) {
    Place place = new Place(rule, file, line);
    Finding earlier = byPlace.get(place);
    if ((earlier != null && earlier.severity().compareTo(severity) >= 0)
        || counts.merge(new Kind(rule, severity), 1, Integer::sum) > MAX_OF_A_KIND) {
      return;
    }
    String message = (rule.description() + " " + note).strip();
    byPlace.put(place, new Finding(rule.id(), severity, file, line, evidence.get(), message));
  }

  Report report() {
    List<Finding> all = new ArrayList<>(byPlace.values());
    return Report.of(all);
  }
}
