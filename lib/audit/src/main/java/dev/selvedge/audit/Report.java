package dev.selvedge.audit;

import dev.selvedge.api.Doc;
import java.util.Comparator;
import java.util.List;

/** The outcome of an audit. */
public record Report(
    @Doc("pass, warn or withheld") Verdict verdict,
    @Doc("Gravest first, then by file and line") List<Finding> findings) {
  private static final Comparator<Finding> ORDER =
      Comparator.comparing(Finding::severity, Comparator.reverseOrder())
          .thenComparing(Finding::file)
          .thenComparingInt(Finding::line)
          .thenComparing(Finding::rule);

  public Report {
    findings = List.copyOf(findings);
  }

  /** Orders the findings and draws the verdict from the gravest. */
  public static Report of(List<Finding> findings) {
    List<Finding> ordered = findings.stream().sorted(ORDER).toList();
    return new Report(
        ordered.isEmpty() ? Verdict.PASS : ordered.getFirst().severity().verdict(), ordered);
  }
}
