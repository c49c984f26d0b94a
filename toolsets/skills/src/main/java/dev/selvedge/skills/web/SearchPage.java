package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.browse.BrowseSkills;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.rank.FindSkill;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists the skills that have the visitor's keywords, or judges their task as an agent's search
 * does.
 */
final class SearchPage {
  private static final int PAGE = 24;

  private SearchPage() {}

  /** The page at {@code path}, and the address that its search box posts to. */
  static List<Route> routes(
      String path, Function<PageRequest, Html> heading, Function<PageRequest, String> title) {
    Function<PageRequest, PageResponse> show =
        visit -> {
          SearchState state = SearchState.of(visit, path);
          return new PageResponse.Page(
              title.apply(visit),
              Html.group(
                  heading.apply(visit),
                  Ui.liveSearch(
                      visit, path, "Keywords or a task", filters(state), results(visit, state))));
        };
    return List.of(
        Route.page(path, Audience.CATALOG, show),
        Route.query(
            path,
            Audience.CATALOG,
            visit -> {
              SearchState state = SearchState.of(visit, path);
              if (visit.given("fragment").isPresent()) {
                return new PageResponse.Fragment(results(visit, state));
              }
              return state.fitsAnAddress()
                  ? new PageResponse.Redirect(state.address())
                  : show.apply(visit);
            }));
  }

  static List<Route> routes() {
    List<Route> routes =
        routes(
            "/",
            _ ->
                Ui.heading(
                    "Find a skill",
                    "A few words list the skills that have them. A whole task gets the answer that"
                        + " your agent would."),
            _ -> "Find a skill");
    return List.of(routes.getFirst().inMenu("Skills"), routes.getLast());
  }

  private static Html filters(SearchState state) {
    return tag(
        "div.filters",
        Ui.hidden("source", state.get("source")),
        Ui.hidden("topic", state.get("topic")),
        select(
            state,
            "Sort by",
            "sort",
            "",
            "Best match",
            "use",
            "Most used",
            "rating",
            "Best rated",
            "recent",
            "Recently changed",
            "name",
            "Name"),
        select(
            state,
            "Show",
            "verdict",
            "",
            "All on offer",
            "pass",
            "No open warnings",
            "warn",
            "With warnings",
            "withheld",
            "Withheld"));
  }

  private static Html select(
      SearchState state, String label, String name, String... valuesAndLabels) {
    return Ui.field(
        label,
        tag(
                "select",
                Stream.of(valuesAndLabels)
                    .gather(Gatherers.windowFixed(2))
                    .map(
                        pair ->
                            tag("option", pair.getLast())
                                .with("value", pair.getFirst())
                                .flag("selected", pair.getFirst().equals(state.get(name)))))
            .with("name", name));
  }

  private static Html results(PageRequest visit, SearchState state) {
    return SharedMarkup.attempt(() -> state.isTask() ? judged(visit, state) : listed(visit, state));
  }

  private static BrowseSkills.Output browse(PageRequest visit, ObjectNode input) {
    return visit.call(BrowseSkills.NAME, input, BrowseSkills.Output.class);
  }

  private static Html listed(PageRequest visit, SearchState state) {
    int offset = SharedMarkup.offset(visit);
    String words = state.get("q");
    BrowseSkills.Output listing =
        browse(visit, state.filters().put("words", words).put("offset", offset).put("limit", PAGE));
    if (listing.total() == 0 && !words.isEmpty() && !state.get("as").equals("words")) {
      return Html.group(
          tag(
              "p.faint",
              "No name or description"
                  + (state.isNarrowed() ? " within the filters" : "")
                  + " has these words, so they were read as a task."),
          judged(visit, state));
    }
    return Html.group(
        chips(state, words.isEmpty() ? listing.topics() : List.of()),
        tag(
            "p.faint",
            Units.count(listing.total(), "skill"),
            words.isEmpty()
                ? ""
                : Html.group(
                    " with these words. ",
                    Ui.link(
                        state.with("as", "task").address(), "See what an agent would be offered"))),
        tag("div.columns", listing.skills().stream().map(skill -> card(skill, Html.group(), 150))),
        SharedMarkup.paging(
            offset,
            PAGE,
            listing.total(),
            at -> state.with("offset", at == 0 ? "" : String.valueOf(at)).address()));
  }

  /** The filters in force, each of which a click removes, and then the other topics. */
  private static Html chips(SearchState state, List<String> topics) {
    SearchState base = state.fitsAnAddress() ? state : state.with("q", "");
    List<Html> chips = new ArrayList<>();
    for (String name : state.path().equals("/") ? List.of("source", "topic") : List.of("topic")) {
      if (!state.get(name).isEmpty()) {
        chips.add(
            Ui.link(base.with(name, "").address(), state.get(name) + " ×")
                .with("aria-current", true)
                .with("aria-label", "Remove the filter " + state.get(name)));
      }
    }
    topics.stream()
        .filter(topic -> !topic.equals(state.get("topic")))
        .forEach(topic -> chips.add(Ui.link(base.with("topic", topic).address(), topic)));
    return chips.isEmpty() ? Html.group() : tag("nav.chips", chips).with("aria-label", "Topics");
  }

  private static Html judged(PageRequest visit, SearchState state) {
    FindSkill.Output found =
        visit.call(
            "find_skill", Json.object().put("query", state.get("q")), FindSkill.Output.class);
    Map<SkillRef, FindSkill.Candidate> offered = new LinkedHashMap<>();
    for (FindSkill.Candidate candidate : found.candidates()) {
      // On a source's page, its own copy of a candidate stands for it.
      offered.put(
          candidate.copies().stream()
              .filter(
                  copy ->
                      !candidate.source().equals(state.get("source"))
                          && copy.source().equals(state.get("source")))
              .findFirst()
              .map(copy -> new SkillRef(copy.source(), copy.skill()))
              .orElse(new SkillRef(candidate.source(), candidate.skill())),
          candidate);
    }
    List<String> installed =
        found.candidates().stream()
            .filter(each -> each.commit().isEmpty())
            .map(FindSkill.Candidate::skill)
            .toList();
    List<SkillRef> byFit = List.copyOf(offered.keySet());
    List<BrowseSkills.Item> shown =
        new ArrayList<>(
            byFit.isEmpty()
                ? List.of()
                : browse(visit, state.filters().set("among", Json.tree(byFit))).skills());
    if (state.get("sort").isEmpty()) {
      shown.sort(Comparator.comparingInt(skill -> byFit.indexOf(skill.ref())));
    }
    int hidden = byFit.size() - shown.size() - installed.size();
    return Html.group(
        chips(state, List.of()),
        found.withheld() == null ? null : Ui.notice(Tone.WARNING, found.withheld().sentence()),
        installed.isEmpty()
            ? null
            : Ui.notice(
                Tone.GOOD,
                "Installed on this machine, and also fitting: "
                    + String.join(", ", installed)
                    + "."),
        tag(
            "p.faint",
            "What an agent would be offered for this task",
            hidden > 0 ? ", less " + Units.count(hidden, "skill") + " outside the filters. " : ". ",
            state.isShort() && state.isTask()
                ? Ui.link(state.with("as", "words").address(), "List the skills with these words")
                : null),
        byFit.isEmpty()
            ? Ui.card(
                "No skill fits",
                Ui.empty(
                    requireNonNullElse(
                        found.hint(),
                        "An agent would carry on without one. Say more about the task, or name its"
                            + " tools.")))
            : null,
        shown.stream()
            .map(skill -> card(skill, fit(requireNonNull(offered.get(skill.ref()))), 320)));
  }

  private static Html fit(FindSkill.Candidate candidate) {
    int copies = candidate.copies().size();
    return Html.group(
        candidate.starred() ? Ui.badge(Tone.WARNING, "★ starred") : null,
        copies == 0 ? null : Ui.badge(Tone.FAINT, copies == 1 ? "1 copy" : copies + " copies"),
        tag("progress").with("value", candidate.fit()).with("aria-hidden", true),
        tag("span.faint.fit", "fit " + Math.round(candidate.fit() * 100) + "%"));
  }

  private static Html card(BrowseSkills.Item skill, Html more, int descriptionLength) {
    String usage = SharedMarkup.describe(skill.usage());
    return tag(
        "article.card.result",
        tag(
            "div.row.spread",
            tag("h2", SharedMarkup.link(skill.source(), skill.skill())),
            tag(
                "div.row",
                skill.verdict() == Verdict.PASS && skill.standing() == null
                    ? null
                    : SharedMarkup.badges(skill.verdict(), skill.standing()),
                more)),
        tag("p", Texts.shorten(skill.description(), descriptionLength)),
        tag(
            "p.faint",
            SharedMarkup.sourceLink(skill.source()),
            usage.isEmpty() ? "" : " · " + usage,
            skill.changedAt() == null
                ? null
                : Html.group(" · changed ", Ui.time(skill.changedAt()))));
  }
}
