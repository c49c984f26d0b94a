package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.rank.FindSkill;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Searches as the visitor types, and lists the catalog until they do. */
final class SearchPage {
  private static final int PAGE = 24;

  record Listed(String source, String skill, String description, Verdict verdict) {}

  record Listing(List<Listed> skills, long total) {}

  private SearchPage() {}

  static PageResponse show(PageRequest visit) {
    Html results =
        SharedMarkup.attempt(
            () ->
                visit.given("q").map(query -> found(visit, query)).orElseGet(() -> listed(visit)));
    if (visit.given("fragment").isPresent()) {
      return new PageResponse.Fragment(results);
    }
    return new PageResponse.Page(
        "Find a skill",
        Html.group(
            Ui.heading(
                "Find a skill",
                "This is the search that your agent makes. Every skill is pinned at a commit, and"
                    + " audited."),
            Ui.liveSearch("/", "Describe the task", visit.parameter("q"), results)));
  }

  private static Html found(PageRequest visit, String query) {
    FindSkill.Output found =
        visit.call("find_skill", Json.object().put("query", query), FindSkill.Output.class);
    return Html.group(
        found.notices().stream().map(notice -> Ui.notice(Tone.WARNING, notice)),
        found.withheld() == null ? null : Ui.notice(Tone.WARNING, found.withheld().sentence()),
        found.candidates().isEmpty()
            ? Ui.card(
                "No skill fits",
                Ui.empty(
                    requireNonNullElse(
                        found.hint(),
                        "An agent would carry on without one. Say more about the task, or name its"
                            + " tools.")))
            : null,
        found.candidates().stream().map(SearchPage::candidate));
  }

  private static Html candidate(FindSkill.Candidate candidate) {
    int copies = candidate.copies().size();
    return tag(
        "article.card.result",
        tag(
            "div.row.spread",
            tag(
                "div.row",
                tag("h2", SharedMarkup.link(candidate.source(), candidate.skill())),
                tag("span.faint", candidate.source())),
            tag(
                "div.row",
                candidate.starred() ? Ui.badge(Tone.WARNING, "★ starred") : null,
                copies == 0
                    ? null
                    : Ui.badge(Tone.FAINT, copies == 1 ? "1 copy" : copies + " copies"),
                SharedMarkup.badge(candidate.verdict()),
                tag("progress").with("value", candidate.fit()).with("aria-hidden", true),
                tag("span.faint.fit", "fit " + Math.round(candidate.fit() * 100) + "%"))),
        tag("p", Texts.shorten(candidate.description(), 320)));
  }

  private static Html listed(PageRequest visit) {
    ObjectNode input = SharedMarkup.input(visit, "source", "offset").put("limit", PAGE);
    Listing listing = visit.call("list_skills", input, Listing.class);
    long offset = input.path("offset").asLong(0);
    String pageAt = "/?source=" + Html.encode(visit.parameter("source")) + "&offset=";
    return Html.group(
        tag(
            "p.faint",
            Units.count(listing.total(), "skill"),
            visit.given("source").map(source -> " from " + source).orElse(" in the catalog")),
        tag(
            "div.columns",
            listing.skills().stream()
                .map(
                    skill ->
                        tag(
                            "article.card.result",
                            tag(
                                "div.row",
                                tag("h2", SharedMarkup.link(skill.source(), skill.skill())),
                                tag("span.faint", skill.source()),
                                skill.verdict() == Verdict.PASS
                                    ? null
                                    : SharedMarkup.badge(skill.verdict())),
                            tag("p.faint", Texts.shorten(skill.description(), 150))))),
        tag(
            "p.row",
            offset > 0 ? Ui.link(pageAt + Math.max(0, offset - PAGE), "Previous") : null,
            offset + PAGE < listing.total() ? Ui.link(pageAt + (offset + PAGE), "Next") : null));
  }
}
