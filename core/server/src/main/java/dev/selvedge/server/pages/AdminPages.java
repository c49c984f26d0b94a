package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Tool;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.KeyTools;
import dev.selvedge.server.http.ListRefusals;
import dev.selvedge.server.jobs.JobTools;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** The server's own pages: keys, and how it is running. */
public final class AdminPages {
  private static final String KEYS = "/admin/keys";

  private AdminPages() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(KEYS, Audience.ADMIN, AdminPages::keys).inMenu("Keys"),
        Route.form(KEYS, Audience.ADMIN, AdminPages::create),
        Route.form(KEYS + "/revoke", Audience.ADMIN, AdminPages::revoke),
        Route.page("/admin/server", Audience.ADMIN, AdminPages::running).inMenu("Server"));
  }

  private static PageResponse.Redirect create(PageRequest visit) {
    ObjectNode wanted = Json.object();
    List.of("name", "role", "toolsets", "expires", "internal")
        .forEach(field -> visit.given(field).ifPresent(value -> wanted.put(field, value)));
    KeyTools.Made made = visit.call(KeyTools.CREATE, wanted, KeyTools.Made.class);
    return visit
        .back()
        .with(
            new Notice(
                Tone.GOOD, "The key for " + made.name() + " is shown only now.", made.key()));
  }

  private static PageResponse.Redirect revoke(PageRequest visit) {
    ApiKey key =
        visit.call(KeyTools.REVOKE, new KeyTools.Named(visit.parameter("id")), ApiKey.class);
    return visit.back().saying("The key of " + key.name() + " is revoked.");
  }

  private static PageResponse keys(PageRequest visit) {
    List<ApiKey> keys =
        visit.call(KeyTools.LIST, new Tool.NoInput(), KeyTools.All.class).keys().reversed().stream()
            .sorted(Comparator.comparing(ApiKey::status))
            .toList();
    Html form =
        Ui.form(
            visit,
            KEYS,
            tag(
                "div.row",
                Ui.field("Name", Ui.input("name").flag("required", true)),
                Ui.field("Role", Ui.choice("role", List.of("reader", "operator", "admin"))),
                Ui.field("Toolsets", Ui.input("toolsets").with("placeholder", "all")),
                Ui.field("Expires", Ui.input("expires").with("placeholder", "never, or 90d"))),
            tag(
                "div.row",
                Ui.button(Tone.STRONG, "Make the key"),
                tag(
                    "label",
                    Ui.input("internal").with("type", "checkbox"),
                    " Leave its calls out of statistics")));
    return new PageResponse.Page(
        "Keys",
        Html.group(
            Ui.heading("Keys", "A key's role caps what its holder may do, on every surface."),
            Ui.card("New key", form),
            Ui.card(
                "All keys",
                Ui.table(
                    List.of("Name", "Role", "Toolsets", "Last used", "Expires", "Action"),
                    keys,
                    key -> row(visit, key),
                    "There are no keys yet."))));
  }

  private static List<Object> row(PageRequest visit, ApiKey key) {
    return List.of(
        Html.group(
            tag("strong", key.name()),
            " ",
            key.caller().startsWith(Caller.INTERNAL) ? Ui.badge(Tone.FAINT, "internal") : null,
            key.works() && key.caller().equals(visit.caller().id())
                ? Ui.badge(Tone.WARNING, "in use by you")
                : null,
            tag("div.faint", key.id())),
        key.role().label(),
        key.toolsets().isEmpty() ? "all" : String.join(", ", key.toolsets()),
        Ui.time(key.usedAt()),
        Ui.time(key.expiresAt()),
        key.works()
            ? Ui.twoStep(
                "Revoke",
                "This also ends its sessions and tokens.",
                Ui.form(
                    visit,
                    KEYS + "/revoke",
                    Ui.hidden("id", key.id()),
                    Ui.button(Tone.BAD, "Revoke " + key.name())))
            : Ui.badge(Tone.FAINT, JsonShape.nameOf(key.status())));
  }

  private static PageResponse running(PageRequest visit) {
    JobTools.All jobs = visit.call(JobTools.LIST, new Tool.NoInput(), JobTools.All.class);
    ListRefusals.Output refused =
        visit.call(ListRefusals.NAME, new ListRefusals.Input(25), ListRefusals.Output.class);
    return new PageResponse.Page(
        "Server",
        Html.group(
            Ui.heading("Server", "What it does on a schedule, and whom it has turned away."),
            Ui.card(
                "Connect an agent",
                Ui.copyable(visit.origin() + "/mcp"),
                tag(
                    "p.faint",
                    "It needs a ",
                    Ui.link(KEYS, "key"),
                    ": as a bearer token, or entered on the page that the host opens. The REST API"
                        + " is described in ",
                    Ui.link("/openapi.json", "openapi.json"),
                    ".")),
            Ui.card(
                "Scheduled jobs",
                Ui.table(
                    List.of("Job", "Every", "Last finished", "Outcome", "Next"),
                    jobs.jobs(),
                    job ->
                        List.of(
                            tag("code", job.name()),
                            Units.duration(Duration.ofSeconds(job.everySeconds())),
                            Ui.time(job.finishedAt()),
                            job.outcome() == null
                                ? ""
                                : Ui.badge(
                                    job.outcome().equals("ok") ? Tone.GOOD : Tone.BAD,
                                    job.outcome()),
                            job.running() ? "running now" : Ui.time(job.dueAt())),
                    "No job is scheduled. Only `selvedge serve` runs them.")),
            Ui.card(
                "Latest refusals",
                Ui.table(
                    List.of("When", "Caller", "Target", "Why"),
                    refused.refusals(),
                    item ->
                        List.of(
                            Ui.time(item.at()),
                            item.caller().equals(Caller.ANONYMOUS) ? "unidentified" : item.caller(),
                            tag("code", item.target()),
                            item.reason().isEmpty() ? item.code() : item.reason()),
                    "Nothing has been refused."))));
  }
}
