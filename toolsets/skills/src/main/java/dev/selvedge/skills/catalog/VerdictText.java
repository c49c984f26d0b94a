package dev.selvedge.skills.catalog;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import java.util.List;

/** How verdicts and findings are put into words. */
public final class VerdictText {
  private VerdictText() {}

  public static View.Span span(Verdict verdict) {
    Tone tone =
        switch (verdict) {
          case PASS -> Tone.GOOD;
          case WARN -> Tone.WARNING;
          case WITHHELD -> Tone.BAD;
        };
    return tone.of(JsonShape.nameOf(verdict));
  }

  /** Names the rule and the place, but not the evidence, which may be aimed at a model. */
  public static String summary(Finding finding) {
    return finding.rule()
        + " at "
        + finding.file()
        + ":"
        + finding.line()
        + " ("
        + finding.message().replaceFirst("\\.$", "")
        + ")";
  }

  public static void show(List<Finding> findings, View view) {
    for (Finding finding : findings) {
      view.line(
              Tone.WARNING.of(JsonShape.nameOf(finding.severity()) + " " + finding.rule() + " "),
              Tone.STRONG.of(finding.file() + ":" + finding.line() + " "),
              Tone.PLAIN.of(finding.message()))
          .indented(2, Tone.FAINT.of(finding.evidence()));
    }
  }
}
