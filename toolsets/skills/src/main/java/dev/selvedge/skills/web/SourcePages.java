package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.browse.BrowseSkills;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.source.Origin;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The list of sources that everyone may browse, and a page for each. */
final class SourcePages {
  static final String PATH = "/source";
  private static final String ALL = "/sources";
  private static final int PAGE = 50;

  private SourcePages() {}

  static List<Route> routes() {
    return Stream.concat(
            Stream.of(Route.page(ALL, Audience.CATALOG, SourcePages::list).inMenu("Sources")),
            SearchPage.routes(PATH, SourcePages::heading, visit -> visit.parameter("source"))
                .stream())
        .toList();
  }

  static String branch(Origin.Kind kind, @Nullable String ref) {
    return ref != null ? ref : kind == Origin.Kind.GIT ? "default branch" : "";
  }

  private static List<BrowseSkills.SourceSummary> sources(PageRequest visit, ObjectNode input) {
    return visit.call(BrowseSkills.SOURCES, input, BrowseSkills.Sources.class).sources();
  }

  private static Html heading(PageRequest visit) {
    BrowseSkills.SourceSummary source =
        sources(visit, Json.object().put("source", visit.parameter("source"))).getFirst();
    String branch = branch(source.kind(), source.ref());
    return Ui.heading(
        source.source(),
        Units.count(source.skills(), "skill")
            + " on offer"
            + (source.withheld() == 0 ? "" : ", " + Units.number(source.withheld()) + " withheld"),
        branch.isEmpty() ? "" : " · " + branch,
        source.commit() == null
            ? null
            : Html.group(" · at ", tag("code", Skill.shortCommit(source.commit()))),
        source.kind() == Origin.Kind.DUMP ? " · as a dump claims it" : "",
        " · read ",
        Ui.time(source.syncedAt()));
  }

  private static PageResponse list(PageRequest visit) {
    String wanted = visit.parameter("name").strip();
    List<BrowseSkills.SourceSummary> all =
        sources(visit, Json.object()).stream()
            .filter(
                each ->
                    each.source()
                        .toLowerCase(Locale.ROOT)
                        .contains(wanted.toLowerCase(Locale.ROOT)))
            .toList();
    int offset = SharedMarkup.offset(visit);
    return new PageResponse.Page(
        "Sources",
        Html.group(
            Ui.heading(
                "Sources",
                Units.count(all.size(), "source") + ", the most used first. ",
                visit.mayCall("add_skills")
                    ? Ui.link(ManageSourcesPage.PATH, "Add, sync or remove one")
                    : null),
            tag(
                    "form.search",
                    Ui.input("name")
                        .with("type", "search")
                        .with("value", wanted)
                        .with("aria-label", "Part of a name")
                        .with("placeholder", "Part of a name"),
                    Ui.button(Tone.STRONG, "Filter"))
                .with("action", ALL)
                .with("role", "search"),
            tag(
                "section.card",
                all.isEmpty()
                    ? Ui.empty("No source has that in its name.")
                    : tag(
                        "ul.list",
                        all.stream()
                            .skip(offset)
                            .limit(PAGE)
                            .map(
                                each ->
                                    tag(
                                        "li.row.spread",
                                        SharedMarkup.sourceLink(each.source()),
                                        tag(
                                            "span.faint",
                                            (each.loads() == 0
                                                    ? ""
                                                    : Units.count(each.loads(), "load") + " · ")
                                                + Units.count(each.skills(), "skill")))))),
            SharedMarkup.paging(
                offset,
                PAGE,
                all.size(),
                at -> ALL + "?name=" + Html.encode(wanted) + "&offset=" + at)));
  }
}
