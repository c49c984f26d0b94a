package dev.selvedge.skills.web;

import dev.selvedge.api.Job;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.web.Reply;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.load.PackSkill;
import dev.selvedge.skills.load.Resolver;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.stats.Digest;
import dev.selvedge.skills.stats.GetStats;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What the skills toolset adds to a server. */
public final class Served {
  private static final Setting<Integer> SYNC_HOURS =
      new Setting<>(
          "skills.sync_every_hours",
          Integer.class,
          24,
          "How often a server syncs every source, and runs the outside scanners that policy"
              + " requires; 0 never does");

  public static final List<Setting<?>> SETTINGS = List.of(SYNC_HOURS);

  private Served() {}

  public static List<Tool<?, ?>> tools(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      Resolver resolver,
      Supplier<Finder> finder) {
    return List.of(
        new GetStats(context).tool(),
        new Digest(context).tool(),
        new ListCopies(resolver, finder).tool(),
        new PackSkill(catalog, resolver).tool());
  }

  public static List<Route> routes() {
    List<Route> own =
        List.of(
            Route.page("/", Audience.CATALOG, SearchPage::show).inMenu("Search"),
            Route.page(SkillPage.PATH, Audience.CATALOG, SkillPage::show),
            Route.page(SkillPage.FILE_PATH, Audience.CATALOG, SkillPage::showFile),
            Route.get(SkillPage.DOWNLOAD_PATH, Audience.CATALOG, SkillPage::download),
            Route.form(SkillPage.STAR_PATH, Audience.READER, SkillPage::toggleStar),
            Route.page(YouPage.PATH, Audience.READER, YouPage::show).inMenu("You"),
            Route.form(YouPage.CLEAR_PATH, Audience.READER, YouPage::clear),
            Route.page(DashboardPage.PATH, Audience.ADMIN, DashboardPage::show).inMenu("Dashboard"),
            Route.get(
                "/stats", Audience.ADMIN, visit -> new Reply.Document(DashboardPage.usage(visit))),
            Route.post(
                "/api/feedback",
                Audience.ANYONE,
                visit ->
                    new Reply.Document(visit.call("report_issue", visit.body(), JsonNode.class))));
    return Stream.of(own, SourcesPage.routes(), PolicyPage.routes(), RegistryApi.routes())
        .flatMap(List::stream)
        .toList();
  }

  public static List<Job> jobs(ToolsetContext context) {
    Duration sync = Duration.ofHours(Math.max(0, context.setting(SYNC_HOURS)));
    Tool.NoInput none = new Tool.NoInput();
    return List.of(
        new Job("sync_skills", none, sync),
        new Job(
            "rescan_skills",
            none,
            Policy.requiredScanners(context).isEmpty() ? Duration.ZERO : sync),
        new Job(Digest.NAME, none, Duration.ofDays(7)));
  }
}
