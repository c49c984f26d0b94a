package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.audit.Finding;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.change.ListVersions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A skill's versions, and what each changed. */
final class VersionsPage {
  static final String PATH = "/skill/changes";
  private static final int MAX_LINES = 3_000;

  record File(String path, String change, String diff) {}

  record Changes(List<File> files, List<Finding> newFindings, List<Finding> resolvedFindings) {}

  record Versions(List<ListVersions.Version> versions, @Nullable Changes changes) {}

  private VersionsPage() {}

  static Html card(PageRequest visit, SkillRef skill) {
    return card(
        skill,
        visit
            .call(ListVersions.NAME, Json.object().put("skill", skill.toString()), Versions.class)
            .versions());
  }

  static PageResponse show(PageRequest visit) {
    SkillRef skill = SkillPage.shown(visit).ref();
    String number = visit.given("version").orElse("0");
    Versions found =
        visit.call(
            ListVersions.NAME,
            Json.object().put("skill", skill.toString()).put("version", number),
            Versions.class);
    Changes changes = requireNonNull(found.changes());
    String commit =
        found.versions().stream()
            .filter(each -> number.equals(String.valueOf(each.version())))
            .map(each -> Skill.shortCommit(each.commit()))
            .collect(joining());
    return new PageResponse.Page(
        "Changes to " + skill.skill(),
        Html.group(
            Ui.heading(
                "Changes to " + skill.skill(),
                "What ",
                tag("code", commit),
                " changed in ",
                SharedMarkup.linkWithSource(skill.source(), skill.skill())),
            tag(
                "div.columns.aside",
                tag(
                    "div",
                    changes.newFindings().isEmpty()
                        ? null
                        : Ui.card("New findings", SharedMarkup.findings(changes.newFindings())),
                    changes.resolvedFindings().isEmpty()
                        ? null
                        : Ui.card(
                            "Findings that are gone",
                            SharedMarkup.findings(changes.resolvedFindings())),
                    changes.files().stream().map(VersionsPage::diff)),
                card(skill, found.versions()))));
  }

  private static Html card(SkillRef skill, List<ListVersions.Version> versions) {
    return Ui.card(
        "Versions",
        tag(
            "ul.list",
            versions.stream()
                .map(
                    version ->
                        tag(
                            "li",
                            tag(
                                "div.row",
                                tag("code", Skill.shortCommit(version.commit())),
                                SharedMarkup.auditBadge(version.audit()),
                                version.version() == 0 ? tag("span.faint", "present") : null),
                            tag(
                                "div.row.faint",
                                version.since() == null ? null : Ui.time(version.since()),
                                !version.equals(versions.getLast())
                                    ? Ui.link(
                                        PATH
                                            + SharedMarkup.query(skill)
                                            + "&version="
                                            + version.version(),
                                        "What changed")
                                    : versions.size() == 1
                                        ? "Unchanged since it was added"
                                        : null)))));
  }

  private static Html diff(File file) {
    long more = file.diff().lines().count() - MAX_LINES;
    return Ui.card(
        file.path() + " · " + file.change(),
        tag(
            "pre.diff",
            file.diff()
                .lines()
                .limit(MAX_LINES)
                .map(
                    line ->
                        tag(
                            line.startsWith("+")
                                ? "span.added"
                                : line.startsWith("-") ? "span.removed" : "span",
                            line))),
        more > 0 ? Ui.empty(Units.count(more, "more line") + " are not shown.") : null);
  }
}
