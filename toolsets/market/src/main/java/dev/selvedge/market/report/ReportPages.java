package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Reply;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.api.web.Visit;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.study.Links;
import dev.selvedge.market.study.Scan;
import java.util.List;

/** The pages of saved reports, which show what was stored and compute nothing. */
public final class ReportPages {
  private ReportPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(Links.REPORTS, Audience.READER, ReportPages::list),
        Route.form(Links.REPORTS + "/save", Audience.OPERATOR, ReportPages::save),
        Route.page(Links.REPORTS + "/{id}", Audience.READER, ReportPages::show),
        Route.page(Links.REPORTS + "/{id}/file", Audience.READER, ReportPages::file));
  }

  private static Reply list(Visit visit) {
    return new Reply.Page(
        "Market reports",
        Html.group(
            Ui.heading("Market reports"),
            Ui.table(
                List.of("Report", "Study"),
                requireNonNull(
                    visit.call("get_report", Json.object(), Reports.Found.class).reports()),
                it ->
                    List.of(
                        Ui.link(Links.REPORTS + "/" + it.hash8(), tag("code", it.hash8())),
                        it.title()),
                "There is none yet. Save one from a study's page.")));
  }

  private static Reply save(Visit visit) {
    Reports.Entry saved =
        visit.call(
            "save_market_report", new Reports.Save(visit.parameter("scan")), Reports.Entry.class);
    return new Reply.Redirect(Links.REPORTS + "/" + saved.hash8());
  }

  private static Reply show(Visit visit) {
    Reports.Found report = open(visit);
    return new Reply.Page(
        "Market report",
        Html.group(
            "intact".equals(report.integrity())
                ? Ui.notice(
                    Tone.GOOD,
                    "Report " + report.hash8() + ", as it was saved. ",
                    Ui.link(Links.REPORTS + "/" + report.hash8() + "/file", "Download it"))
                : Ui.notice(
                    Tone.BAD, "This report was altered after it was saved. Run its study again."),
            ScanPage.of(scanOf(report), true)));
  }

  private static Reply file(Visit visit) {
    Reports.Found report = open(visit);
    return new Reply.Download(
        "study-" + report.hash8() + ".html",
        "text/html",
        () -> ScanPage.file(scanOf(report)).getBytes(UTF_8));
  }

  private static Reports.Found open(Visit visit) {
    return visit.call(
        "get_report", new Reports.Wanted(visit.parameter("id"), true), Reports.Found.class);
  }

  private static Scan scanOf(Reports.Found report) {
    return Binder.TOLERANT.bind(requireNonNull(report.pinned()).result(), Scan.class, "");
  }
}
