package dev.selvedge.apps.tools;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.apps.store.Application;
import dev.selvedge.apps.store.ReleaseProblem;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pages of applications, their releases and their logs. */
public final class AppPages {
  private AppPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page("/apps", Route.Audience.READER, AppPages::list).inMenu("Apps"),
        Route.page("/apps/{name}", Route.Audience.READER, AppPages::show));
  }

  private static PageResponse list(PageRequest visit) {
    List<InspectTools.Summary> all =
        visit.call("list_applications", Json.object(), InspectTools.Listed.class).applications();
    return new PageResponse.Page(
        "Applications",
        Html.group(
            Ui.heading("Applications"),
            Ui.table(
                List.of("Name", "Status", "Version", "Devices", "Hostnames"),
                all,
                app ->
                    List.of(
                        Ui.link("/apps/" + Html.encode(app.name()), app.name()),
                        badge(app.status()),
                        app.version(),
                        String.join(", ", app.devices()),
                        String.join(", ", app.hostnames())),
                "There is none yet. Create one with `selvedge app create -f app.yaml`.")));
  }

  private static PageResponse show(PageRequest visit) {
    ChangeTools.Named named = new ChangeTools.Named(visit.parameter("name"));
    AppStatus status = visit.call("get_application_status", named, AppStatus.class);
    Stream<ReleaseProblem> problems =
        Stream.of(
                status.problem(),
                status.lastFailure() == null ? null : status.lastFailure().problem())
            .filter(Objects::nonNull);
    return new PageResponse.Page(
        status.application(),
        Html.group(
            Ui.heading(
                status.application(),
                badge(status.state()),
                " at version " + status.version(),
                status.code() == null ? null : ", with code " + status.code()),
            status.note() == null ? null : Ui.notice(View.Tone.WARNING, withCode(status.note())),
            problems.map(
                problem ->
                    Ui.notice(
                        View.Tone.BAD,
                        tag("p", withCode(problem.message())),
                        problem.lastLogLines().isEmpty()
                            ? null
                            : tag("pre", String.join("\n", problem.lastLogLines())))),
            Ui.card(
                "Copies",
                Ui.table(
                    List.of("Device", "Release", "Healthy", "Restarts", "Address"),
                    status.devices(),
                    copy ->
                        List.of(
                            copy.device(),
                            copy.current() ? "current" : "earlier",
                            copy.healthy() ? "yes" : "no",
                            copy.restarts(),
                            requireNonNullElse(copy.address(), "")),
                    "None is running.")),
            Ui.card(
                "Releases",
                Ui.table(
                    List.of("Version", "Standing", "Kind", "When", "By", "Changes"),
                    visit
                        .call("get_application_history", named, InspectTools.History.class)
                        .releases(),
                    release ->
                        List.of(
                            release.version(),
                            Ui.badge(
                                AppViews.toneOf(release.standing()),
                                JsonShape.nameOf(release.standing())),
                            JsonShape.nameOf(release.kind()).replace('_', ' '),
                            Ui.time(release.at()),
                            release.by(),
                            AppViews.changesOf(release)),
                    "")),
            Ui.card("Logs", logs(visit, named))));
  }

  /** A runtime that cannot be reached is when the rest of the page is most needed. */
  private static Html logs(PageRequest visit, ChangeTools.Named named) {
    try {
      return Html.group(
          visit.call("get_application_logs", named, InspectTools.Logs.class).logs().stream()
              .map(
                  log ->
                      Html.group(
                          tag("p.faint", log.device() + ", " + log.stream()),
                          log.lines().isEmpty()
                              ? Ui.empty("It has written nothing.")
                              : tag("pre", String.join("\n", log.lines())))));
    } catch (ToolError e) {
      return Ui.notice(View.Tone.BAD, e.getMessage());
    }
  }

  private static Html badge(Application.State state) {
    return Ui.badge(AppViews.toneOf(state), JsonShape.nameOf(state));
  }

  private static Html withCode(String text) {
    String[] parts = text.split("`", -1);
    return Html.group(
        IntStream.range(0, parts.length)
            .mapToObj(i -> i % 2 == 0 ? Html.group(parts[i]) : tag("code", parts[i])));
  }
}
