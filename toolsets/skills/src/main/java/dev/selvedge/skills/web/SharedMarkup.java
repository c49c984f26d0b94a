package dev.selvedge.skills.web;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.learning.Usage;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What several pages show or do alike. */
final class SharedMarkup {
  private static final int MAX_FINDINGS = 50;

  private SharedMarkup() {}

  static String query(SkillRef skill) {
    return "?source=" + Html.encode(skill.source()) + "&skill=" + Html.encode(skill.skill());
  }

  static Html link(String source, String skill) {
    return Ui.link(SkillPage.PATH + query(new SkillRef(source, skill)), skill);
  }

  static Html linkWithSource(String source, String skill) {
    return Html.group(link(source, skill), " ", Html.tag("span.faint", source));
  }

  static Html sourceLink(String source) {
    return Ui.link(SourcePages.PATH + "?source=" + Html.encode(source), source);
  }

  /**
   * What the audit alone says. "Withheld" would claim a consequence that a waiver may have lifted.
   */
  static Html auditBadge(Verdict audit) {
    return Ui.badge(
        VerdictText.span(audit).tone(),
        "audit: " + (audit == Verdict.WITHHELD ? "fail" : JsonShape.nameOf(audit)));
  }

  /** The audit, the waiver and the policy, each as a fact of its own. */
  static Html badges(Verdict verdict, @Nullable Standing standing) {
    return Html.tag(
        "span.badges",
        auditBadge(Standing.auditOf(verdict, standing)),
        standing == null || standing.waivers().isEmpty()
            ? null
            : Ui.badge(Tone.WARNING, "waived").with("title", String.join("; ", standing.waivers())),
        verdict != Verdict.WITHHELD
            ? null
            : Ui.badge(
                Tone.BAD,
                standing == null || standing.objections().isEmpty()
                    ? "withheld"
                    : "withheld by policy"));
  }

  static Html finding(Finding finding) {
    Tone tone =
        switch (finding.severity()) {
          case HIGH -> Tone.BAD;
          case MEDIUM -> Tone.WARNING;
          case LOW -> Tone.FAINT;
        };
    return Html.group(
        Ui.badge(tone, JsonShape.nameOf(finding.severity())),
        " ",
        Html.tag("strong", finding.rule()),
        " ",
        finding.message());
  }

  static Html findings(List<Finding> findings) {
    return Html.tag(
        "ul.list",
        findings.stream()
            .limit(MAX_FINDINGS)
            .map(
                finding ->
                    Html.tag(
                        "li",
                        finding(finding),
                        Html.tag("div.faint", finding.file() + ":" + finding.line()),
                        Html.tag("pre", finding.evidence()))),
        more(findings.size() - MAX_FINDINGS));
  }

  static Html more(int count) {
    return count > 0 ? Html.tag("li.faint", "and " + Units.number(count) + " more") : Html.group();
  }

  static String describe(Usage usage) {
    return Stream.of(
            usage.loads() == 0 ? "" : Units.count(usage.loads(), "load") + " in 30 days",
            usage.raters() == 0 ? "" : "helped " + usage.helped() + " of " + usage.raters())
        .filter(part -> !part.isEmpty())
        .collect(joining(" · "));
  }

  /** Links to the pages before and after this one, given the address of the page at an offset. */
  static Html paging(long offset, int size, long total, LongFunction<String> address) {
    return total <= size && offset == 0
        ? Html.group()
        : Html.tag(
                "nav.row",
                offset > 0
                    ? Ui.link(
                        address.apply(Math.max(0, Math.min(offset, total) - size)), "Previous")
                    : null,
                Html.tag(
                    "span.faint",
                    "Page "
                        + Units.number(offset / size + 1)
                        + " of "
                        + Units.number(Math.max(1, Math.ceilDiv(total, size)))),
                offset + size < total ? Ui.link(address.apply(offset + size), "Next") : null)
            .with("aria-label", "Pages of the list");
  }

  static int offset(PageRequest visit) {
    return visit
        .given("offset")
        .filter(text -> text.matches("\\d{1,9}"))
        .map(Integer::parseInt)
        .orElse(0);
  }

  /** A tool's input, from those of these fields that the visitor filled in. */
  static ObjectNode input(PageRequest visit, String... fields) {
    ObjectNode input = Json.object();
    for (String field : fields) {
      visit.given(field).ifPresent(value -> input.put(field, value));
    }
    return input;
  }

  /** What an action has to say, or else why it failed, so that the page around it still shows. */
  static Html attempt(Supplier<Html> action) {
    try {
      return action.get();
    } catch (ToolError e) {
      return Ui.notice(Tone.BAD, e.getMessage());
    }
  }
}
