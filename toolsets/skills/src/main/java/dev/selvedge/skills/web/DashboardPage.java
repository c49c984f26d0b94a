package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Charts;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.stats.GetStats;
import dev.selvedge.skills.stats.UsageStatistics;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog's use, in charts. */
final class DashboardPage {
  static final String PATH = "/admin";

  record Report(Instant at, String kind, String message, @Nullable String contact) {}

  record Reports(List<Report> reports) {}

  private DashboardPage() {}

  static UsageStatistics usage(PageRequest visit) {
    return visit.call(
        GetStats.NAME, SharedMarkup.input(visit, "days", "internal"), UsageStatistics.class);
  }

  static PageResponse show(PageRequest visit) {
    UsageStatistics usage = usage(visit);
    UsageStatistics.Latency latency = usage.latency();
    List<String> dates = usage.daily().stream().map(UsageStatistics.Day::date).toList();
    SkillLinks links =
        SkillLinks.of(
            visit,
            usage.topSkills().stream().map(skill -> new SkillRef(skill.source(), skill.skill())));
    return new PageResponse.Page(
        "Dashboard",
        Html.group(
            tag(
                "div.row.spread",
                Ui.heading(
                    "Dashboard",
                    dates.getFirst()
                        + " to "
                        + dates.getLast()
                        + ", "
                        + (usage.internal() ? "with" : "without")
                        + " internal traffic."),
                choices(usage)),
            Ui.figures(
                Ui.figure(
                    "Searches",
                    Units.number(usage.searches()),
                    Units.number(usage.searches() - usage.funnel().offered()) + " found nothing"),
                Ui.figure("Loads", Units.number(usage.loads()), "repeats included"),
                Ui.figure(
                    "Helped",
                    GetStats.helpedRate(usage),
                    "of " + Units.count(usage.ratings(), "rating")),
                Ui.figure(
                    "Active callers",
                    Units.number(usage.activeCallers()),
                    Units.number(usage.returningCallers()) + " on more than one day"),
                Ui.figure(
                    "Search time",
                    latency == null ? "no data" : latency.p50() + " ms",
                    latency == null
                        ? "median"
                        : "median; p95 " + latency.p95() + ", p99 " + latency.p99())),
            tag(
                "div.columns",
                Ui.card(
                    "Searches and loads",
                    Charts.columns(
                        dates,
                        List.of(
                            series("Searches", usage, UsageStatistics.Day::searches),
                            series("Loads", usage, UsageStatistics.Day::loads)))),
                Ui.card(
                    "Active callers",
                    Charts.columns(
                        dates, List.of(series("Callers", usage, UsageStatistics.Day::callers)))),
                Ui.card("From search to help", funnel(usage.funnel())),
                Ui.card(
                    "Tasks that found nothing",
                    tag("p.faint", "What the team might write a skill for next."),
                    Ui.table(
                        List.of("Task", "Times", "Callers"),
                        usage.unanswered(),
                        task ->
                            List.of(Texts.shorten(task.query(), 140), task.times(), task.callers()),
                        "There are none.")),
                Ui.card(
                    "Most loaded",
                    Ui.table(
                        List.of("Skill", "Loads", "Helped"),
                        usage.topSkills(),
                        skill ->
                            List.of(
                                links.to(skill.source(), skill.skill()),
                                skill.loads(),
                                skill.ratings() == 0
                                    ? "–"
                                    : skill.helped() + "/" + skill.ratings()),
                        "No skill has been loaded.")),
                Ui.card("Latest reports", reports(visit)))));
  }

  private static Html choices(UsageStatistics usage) {
    return tag(
            "nav.row.choices",
            Stream.of(7, 30, 90)
                .map(
                    days ->
                        Ui.link(
                                PATH + "?days=" + days + "&internal=" + usage.internal(),
                                days + " days")
                            .with("aria-current", days == usage.days())),
            Ui.link(
                PATH + "?days=" + usage.days() + "&internal=" + !usage.internal(),
                usage.internal() ? "Hide internal" : "Show internal"))
        .with("aria-label", "What to count");
  }

  private static Charts.Series series(
      String name, UsageStatistics usage, Function<UsageStatistics.Day, Long> value) {
    return new Charts.Series(name, usage.daily().stream().map(value).toList());
  }

  private static Html funnel(UsageStatistics.Funnel funnel) {
    return Charts.bars(
        List.of(
            step("Searched", funnel.searched(), funnel),
            step("Was offered a skill", funnel.offered(), funnel),
            step("Loaded one", funnel.loaded(), funnel),
            step("Rated it", funnel.rated(), funnel),
            step("It helped", funnel.helped(), funnel)));
  }

  private static Charts.Bar step(String label, long count, UsageStatistics.Funnel funnel) {
    return new Charts.Bar(
        label,
        count,
        funnel.searched() == 0 ? "" : Math.round(100.0 * count / funnel.searched()) + "%");
  }

  private static Html reports(PageRequest visit) {
    List<Report> reports =
        visit.call("list_issue_reports", Json.object().put("limit", 8), Reports.class).reports();
    if (reports.isEmpty()) {
      return Ui.empty("Nobody has reported anything.");
    }
    return tag(
        "ul.list",
        reports.stream()
            .map(
                report ->
                    tag(
                        "li",
                        tag(
                            "div.row.faint",
                            Ui.badge(Tone.PLAIN, report.kind().replace('_', ' ')),
                            Ui.time(report.at()),
                            report.contact()),
                        Texts.shorten(report.message(), 400))));
  }
}
