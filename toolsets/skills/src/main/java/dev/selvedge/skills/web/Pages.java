package dev.selvedge.skills.web;

import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The addresses that the skills toolset answers on a server. */
public final class Pages {
  private Pages() {}

  public static List<Route> routes() {
    List<Route> own =
        List.of(
            Route.page(SkillPage.PATH, Audience.CATALOG, SkillPage::show),
            Route.page(SkillFilePage.PATH, Audience.CATALOG, SkillFilePage::show),
            Route.get(SkillFilePage.DOWNLOAD_PATH, Audience.CATALOG, SkillFilePage::download),
            Route.page(VersionsPage.PATH, Audience.CATALOG, VersionsPage::show),
            Route.page(ReviewPage.PATH, Audience.ADMIN, ReviewPage::show),
            Route.page(ActivityPage.PATH, Audience.READER, ActivityPage::show).inMenu("You"),
            Route.form(ActivityPage.CLEAR_PATH, Audience.READER, ActivityPage::clear),
            Route.page(DashboardPage.PATH, Audience.ADMIN, DashboardPage::show).inMenu("Dashboard"),
            Route.get(
                "/stats",
                Audience.ADMIN,
                visit -> new PageResponse.Document(DashboardPage.usage(visit))),
            Route.post(
                "/api/feedback",
                Audience.ANYONE,
                visit ->
                    new PageResponse.Document(
                        visit.call("report_issue", visit.body(), JsonNode.class))));
    return Stream.of(
            SearchPage.routes(),
            SourcePages.routes(),
            own,
            Opinions.routes(),
            ManageSourcesPage.routes(),
            PolicyPage.routes(),
            RegistryApi.routes())
        .flatMap(List::stream)
        .toList();
  }
}
