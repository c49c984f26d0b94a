package dev.selvedge.market.report;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.study.PageLinks;
import dev.selvedge.market.study.ScanResult;
import java.util.List;

/** The pages of saved reports, which show what was stored and compute nothing. */
public final class ReportPages {
  private ReportPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(PageLinks.REPORTS, Audience.READER, ReportPages::list),
        Route.form(PageLinks.REPORTS + "/save", Audience.OPERATOR, ReportPages::save),
        Route.page(PageLinks.REPORTS + "/{id}", Audience.READER, ReportPages::show),
        Route.page(PageLinks.REPORTS + "/{id}/file", Audience.READER, ReportPages::file));
  }

  private static PageResponse list(PageRequest visit) {
    return new PageResponse.Page(
        "Market reports",
        Html.group(
            Ui.heading("Market reports", "A report never changes."),
            PageLinks.sections(),
            tag(
                "div.stack.card",
                Ui.table(
                    List.of("Report", "Study", "Author", "Saved"),
                    requireNonNull(
                        visit
                            .call("get_report", Json.object(), SavedReportTools.Found.class)
                            .reports()),
                    it ->
                        List.of(
                            Ui.link(
                                PageLinks.REPORTS + "/" + it.hash8(),
                                requireNonNullElse(it.name(), it.hash8())),
                            tag("span.faint", it.title()),
                            requireNonNullElse(it.author(), ""),
                            it.savedAt() == null ? "" : Ui.time(it.savedAt())),
                    "There is none yet. Save one from a study's page."))));
  }

  private static PageResponse.Redirect save(PageRequest visit) {
    SavedReportTools.Entry saved =
        visit.call(
            "save_market_report",
            new SavedReportTools.Save(visit.parameter("scan"), visit.given("title").orElse(null)),
            SavedReportTools.Entry.class);
    return new PageResponse.Redirect(PageLinks.REPORTS + "/" + saved.hash8());
  }

  private static PageResponse show(PageRequest visit) {
    SavedReportTools.Found report = open(visit);
    return new PageResponse.Page(
        requireNonNullElse(report.name(), "Market report"),
        Html.group(
            "intact".equals(report.integrity())
                ? null
                : Ui.notice(
                    Tone.BAD, "This report was altered after it was saved. Run its study again."),
            ScanPage.of(
                scanOf(report),
                report,
                true,
                Ui.card(
                    "Share it",
                    "intact".equals(report.integrity())
                        ? tag("p", "Anyone who can sign in here sees this report as it was saved.")
                        : null,
                    Ui.copyable(visit.origin() + PageLinks.REPORTS + "/" + report.hash8()),
                    tag(
                        "div.chips",
                        Ui.link(PageLinks.REPORTS + "/" + report.hash8() + "/file", "Download it"),
                        Ui.link(
                            "/market?scan=" + ScanPage.linkId(scanOf(report)),
                            "Edit in the workbench"))),
                List.of())));
  }

  private static PageResponse file(PageRequest visit) {
    SavedReportTools.Found report = open(visit);
    return new PageResponse.Download(
        "study-" + report.hash8() + ".html",
        "text/html",
        () -> ScanPage.file(scanOf(report), report).getBytes(UTF_8));
  }

  private static SavedReportTools.Found open(PageRequest visit) {
    return visit.call(
        "get_report",
        new SavedReportTools.Wanted(visit.parameter("id"), true),
        SavedReportTools.Found.class);
  }

  private static ScanResult scanOf(SavedReportTools.Found report) {
    return Binder.TOLERANT.bind(requireNonNull(report.pinned()).result(), ScanResult.class, "");
  }
}
