package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.intake.CatalogChanges;
import dev.selvedge.skills.source.Origin;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds, syncs and removes sources. */
final class SourcesPage {
  private static final String PATH = "/admin/sources";

  record Source(
      String source,
      @Nullable String commit,
      long skills,
      long withheld,
      Instant syncedAt,
      @Nullable String error) {}

  record Sources(List<Source> sources) {}

  private SourcesPage() {}

  static List<Route> routes() {
    return List.of(
        Route.page(PATH, Audience.ADMIN, visit -> show(visit, Html.group())).inMenu("Sources"),
        action("/add", "add_skills"),
        action("/sync", "sync_skills"),
        action("/remove", "remove_skills"));
  }

  private static Route action(String path, String tool) {
    return Route.form(
        PATH + path,
        Audience.ADMIN,
        visit ->
            show(
                visit,
                SharedMarkup.attempt(
                    () ->
                        outcome(
                            visit.call(
                                tool,
                                SharedMarkup.input(visit, "sources", "ref"),
                                CatalogChanges.class)))));
  }

  private static Html outcome(CatalogChanges changes) {
    String counts =
        "%d added, %d updated, %d removed, %d unchanged; %d withheld."
            .formatted(
                changes.added(),
                changes.updated(),
                changes.removed(),
                changes.unchanged(),
                changes.withheld());
    return Html.group(
        Ui.notice(
            Tone.GOOD,
            tag("p", counts),
            changes.skipped().stream()
                .limit(20)
                .map(
                    skipped ->
                        tag("div.faint", "Skipped ", skipped.path(), ": ", skipped.reason()))),
        changes.shortfall().map(failure -> Ui.notice(Tone.BAD, failure.getMessage())));
  }

  private static PageResponse show(PageRequest visit, Html notice) {
    List<Source> sources =
        visit.call("list_skill_sources", new Tool.NoInput(), Sources.class).sources();
    Html add =
        Ui.form(
            visit,
            PATH + "/add",
            tag(
                "div.row",
                Ui.field(
                    "Source",
                    Ui.input("sources")
                        .with("placeholder", "owner/repo, a git URL, or starter")
                        .flag("required", true)),
                Ui.field(
                    "Branch, tag or commit",
                    Ui.input("ref").with("placeholder", "its default branch"))),
            tag(
                "div.row",
                Ui.button(Tone.STRONG, "Add"),
                tag(
                    "span.faint",
                    "A large one takes a while. Folders are added in a terminal, on the server.")));
    return new PageResponse.Page(
        "Sources",
        Html.group(
            Ui.heading(
                "Sources",
                "Where the catalog's skills come from. A source that cannot be read keeps its last"
                    + " good state."),
            notice,
            Ui.card("Add a source", add),
            tag(
                "section.card",
                tag(
                    "div.row.spread",
                    tag("h2", Units.count(sources.size(), "source")),
                    Ui.form(visit, PATH + "/sync", Ui.button(Tone.PLAIN, "Sync all"))),
                Ui.table(
                    List.of("Source", "Skills", "Withheld", "Commit", "Synced", "Actions"),
                    sources,
                    source -> row(visit, source),
                    "There are none."))));
  }

  private static List<Object> row(PageRequest visit, Source source) {
    Html which = Ui.hidden("sources", source.source());
    return List.of(
        Html.group(
            Ui.link("/?source=" + Html.encode(source.source()), source.source()),
            source.error() == null
                ? null
                : tag("div.faint", Ui.badge(Tone.BAD, "sync failed"), " ", source.error())),
        Units.number(source.skills()),
        Units.number(source.withheld()),
        tag("code", source.commit() == null ? "" : Skill.shortCommit(source.commit())),
        Ui.time(source.syncedAt()),
        source.source().equals(Origin.BUILT_IN.name())
            ? ""
            : tag(
                "div.row",
                Ui.form(visit, PATH + "/sync", which, Ui.button(Tone.FAINT, "Sync")),
                Ui.twoStep(
                    "Remove",
                    "Its skills leave the catalog.",
                    Ui.form(visit, PATH + "/remove", which, Ui.button(Tone.BAD, "Remove it")))));
  }
}
