package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds, syncs and removes sources. */
final class ManageSourcesPage {
  static final String PATH = "/admin/sources";
  private static final int PAGE = 50;
  private static final int MAX_SKIPPED = 20;

  record Source(
      String source,
      Origin.Kind kind,
      @Nullable String ref,
      @Nullable String commit,
      long skills,
      long withheld,
      Instant syncedAt,
      @Nullable String error) {}

  record Sources(List<Source> sources) {}

  private ManageSourcesPage() {}

  static List<Route> routes() {
    return List.of(
        Route.page(PATH, Audience.ADMIN, ManageSourcesPage::show).inMenu("Manage"),
        action("/add", "add_skills"),
        action("/sync", "sync_skills"),
        action("/remove", "remove_skills"));
  }

  private static Route action(String path, String tool) {
    return Route.form(
        PATH + path,
        Audience.ADMIN,
        visit ->
            new PageResponse.Redirect(
                visit.page(),
                outcome(
                    visit.call(
                        tool, SharedMarkup.input(visit, "sources", "ref"), CatalogChanges.class))));
  }

  private static List<Notice> outcome(CatalogChanges changes) {
    List<Notice> notices = new ArrayList<>();
    notices.add(
        new Notice(
            changes.failed().isEmpty() && changes.skipped().isEmpty() ? Tone.GOOD : Tone.WARNING,
            "%d added, %d updated, %d removed, %d unchanged; %d withheld."
                .formatted(
                    changes.added(),
                    changes.updated(),
                    changes.removed(),
                    changes.unchanged(),
                    changes.withheld())));
    changes
        .failed()
        .forEach(
            failure ->
                notices.add(new Notice(Tone.BAD, failure.source() + ": " + failure.reason())));
    int more = changes.skipped().size() - MAX_SKIPPED;
    if (!changes.skipped().isEmpty()) {
      notices.add(
          new Notice(
              Tone.WARNING,
              changes.skipped().stream()
                      .limit(MAX_SKIPPED)
                      .map(skipped -> "Skipped " + skipped.path() + ": " + skipped.reason())
                      .collect(joining("\n"))
                  + (more > 0
                      ? "\n"
                          + Units.number(more)
                          + " more were skipped; `selvedge skills sources -o json` lists them."
                      : "")));
    }
    return notices;
  }

  private static PageResponse show(PageRequest visit) {
    int offset = SharedMarkup.offset(visit);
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
                        .with(
                            "placeholder",
                            visit.caller().local()
                                ? "owner/repo, a git URL, a folder, or starter"
                                : "owner/repo, a git URL, or starter")
                        .flag("required", true)),
                Ui.field(
                    "Branch, tag or commit",
                    Ui.input("ref").with("placeholder", "its default branch"))),
            tag(
                "div.row",
                Ui.button(Tone.STRONG, "Add"),
                tag(
                    "span.faint",
                    visit.caller().local()
                        ? ""
                        : "Folders are added in a terminal, on the server.")));
    return new PageResponse.Page(
        "Manage sources",
        Html.group(
            Ui.heading(
                "Manage sources",
                "Where the catalog's skills come from. A source that cannot be read keeps its last"
                    + " good state."),
            Ui.card("Add a source", add),
            tag(
                "section.card",
                tag(
                    "div.row.spread",
                    tag("h2", Units.count(sources.size(), "source")),
                    Ui.form(visit, PATH + "/sync", Ui.button(Tone.PLAIN, "Sync all"))),
                Ui.table(
                    List.of(
                        "Source", "Branch", "Skills", "Withheld", "Commit", "Synced", "Actions"),
                    sources.stream()
                        .sorted(Comparator.comparing(source -> source.error() == null))
                        .skip(offset)
                        .limit(PAGE)
                        .toList(),
                    source -> row(visit, source),
                    "There are none.")),
            SharedMarkup.paging(offset, PAGE, sources.size(), at -> PATH + "?offset=" + at)));
  }

  private static List<Object> row(PageRequest visit, Source source) {
    Html which = Ui.hidden("sources", source.source());
    return List.of(
        Html.group(
            SharedMarkup.sourceLink(source.source()),
            source.error() == null
                ? null
                : tag("div.faint", Ui.badge(Tone.BAD, "sync failed"), " ", source.error())),
        SourcePages.branch(source.kind(), source.ref()),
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
