package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.audit.Finding;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.policy.ReviewSkill;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A skill as inert text, with each finding under its line, for an admin who may waive them. */
final class ReviewPage {
  static final String PATH = PolicyPage.PATH + "/review";

  private static final int MAX_JUMPS = 30;

  private ReviewPage() {}

  static PageResponse show(PageRequest visit) {
    SkillPage.Shown skill = SkillPage.shown(visit);
    ReviewSkill.Output review =
        visit.call(
            ReviewSkill.NAME,
            new ReviewSkill.Input(skill.ref().toString(), visit.given("path").orElse(null)),
            ReviewSkill.Output.class);
    boolean hasFindings =
        !review.otherFindings().isEmpty()
            || review.files().stream().anyMatch(file -> !file.findings().isEmpty());
    return new PageResponse.Page(
        "Review " + skill.skill(),
        Html.group(
            Ui.heading(
                "Review " + skill.skill(),
                SharedMarkup.linkWithSource(skill.source(), skill.skill()),
                " as plain text. Reading it here releases it to nobody."),
            SkillPage.standing(skill),
            jumps(review.files()),
            tag(
                "div.columns.aside",
                tag(
                    "div",
                    review.files().stream().map(ReviewPage::file),
                    review.otherFindings().isEmpty()
                        ? null
                        : Ui.card("Other findings", SharedMarkup.findings(review.otherFindings()))),
                tag(
                    "div",
                    hasFindings
                        ? Ui.card(
                            "Waive its findings",
                            PolicyPage.waiveForm(
                                visit,
                                Html.group(
                                    Ui.hidden("skill", skill.ref().toString()),
                                    Ui.hidden("sha256", review.sha256()))))
                        : null,
                    SkillFilePage.list(skill, PATH)))));
  }

  private static Html jumps(List<ReviewSkill.File> files) {
    List<Html> links =
        files.stream()
            .filter(file -> file.text() != null)
            .flatMap(file -> file.findings().stream())
            .limit(MAX_JUMPS)
            .map(
                finding ->
                    Ui.link(
                        "#" + idOf(finding),
                        finding.rule() + " at " + finding.file() + ":" + finding.line()))
            .toList();
    return links.isEmpty() ? Html.group() : tag("nav.chips", links).with("aria-label", "Findings");
  }

  private static String idOf(Finding finding) {
    return "finding-" + Texts.head(Sha256.of(Json.compact(finding)), 12);
  }

  private static Html file(ReviewSkill.File file) {
    if (file.text() == null) {
      return Ui.card(
          file.path(),
          Ui.empty("This file is not shown: it is binary, or too large beside the others."),
          SharedMarkup.findings(file.findings()));
    }
    List<String> lines = file.text().isEmpty() ? List.of("") : file.text().lines().toList();
    Map<Integer, List<Finding>> byLine =
        file.findings().stream()
            .collect(Collectors.groupingBy(finding -> Math.clamp(finding.line(), 1, lines.size())));
    Html source = tag("pre.source");
    for (int number = 1; number <= lines.size(); number++) {
      List<Finding> here = byLine.getOrDefault(number, List.of());
      source.add(
          tag(here.isEmpty() ? "span" : "span.flagged", lines.get(number - 1))
              .with("data-line", number),
          here.stream()
              .map(
                  finding ->
                      tag("span.finding", SharedMarkup.finding(finding))
                          .with("id", idOf(finding))));
    }
    return Ui.card(
        file.path()
            + (file.findings().isEmpty()
                ? ""
                : " · " + Units.count(file.findings().size(), "finding")),
        source);
  }
}
