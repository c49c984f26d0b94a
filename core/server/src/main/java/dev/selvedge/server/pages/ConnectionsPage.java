package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.SignInLinks;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.oauth.ConnectionTools;
import java.util.List;
import java.util.function.Predicate;

/** What is signed in as the visitor and, for an admin, as everyone else. */
public final class ConnectionsPage {
  private static final String PATH = "/connections";

  private ConnectionsPage() {}

  public static List<Route> routes() {
    return List.of(
        Route.page(PATH, Route.Audience.READER, ConnectionsPage::show).inMenu("Connections"),
        Route.form(PATH + "/revoke", Route.Audience.READER, ConnectionsPage::revoke));
  }

  private static PageResponse.Redirect revoke(PageRequest visit) {
    ConnectionTools.Connection ended =
        visit.call(
            ConnectionTools.REVOKE,
            new ConnectionTools.Named(visit.parameter("id")),
            ConnectionTools.Connection.class);
    return visit.back().saying(ended.label() + " is signed out.");
  }

  private static PageResponse show(PageRequest visit) {
    boolean everyone = ConnectionTools.managesEveryone(visit.caller());
    List<ConnectionTools.Connection> all =
        visit
            .call(
                ConnectionTools.LIST,
                new ConnectionTools.Whose(everyone),
                ConnectionTools.All.class)
            .connections();
    Predicate<ConnectionTools.Connection> own = each -> each.caller().equals(visit.caller().id());
    return new PageResponse.Page(
        "Connections",
        Html.group(
            Ui.heading(
                "Connections",
                "The programs and browsers that are signed in. One that sends a key itself is not"
                    + " listed, and stops when that key is revoked."),
            Ui.card(
                "Yours",
                table(visit, all.stream().filter(own).toList()),
                Ui.form(
                    visit,
                    SignInLinks.END_OTHER_SESSIONS,
                    tag("p", Ui.button(Tone.PLAIN, "Sign out other sessions")))),
            everyone
                ? Ui.card(
                    "Everyone else's", table(visit, all.stream().filter(own.negate()).toList()))
                : null));
  }

  private static Html table(PageRequest visit, List<ConnectionTools.Connection> connections) {
    return Ui.table(
        List.of("What", "Acts as", "Last renewed", "Ends", "Action"),
        connections,
        each ->
            List.of(
                Html.group(
                    tag("strong", each.label()),
                    " ",
                    each.id().equals(visit.caller().connection())
                        ? Ui.badge(Tone.GOOD, "this one")
                        : null,
                    each.returnsTo() == null ? null : tag("div.faint", each.returnsTo())),
                each.member() + ", " + each.role().label(),
                each.renewedAt() == null ? "" : Ui.time(each.renewedAt()),
                Ui.time(each.expiresAt()),
                each.id().equals(visit.caller().connection())
                    ? ""
                    : Ui.form(
                        visit,
                        PATH + "/revoke",
                        Ui.hidden("id", each.id()),
                        Ui.button(Tone.BAD, "Revoke"))),
        "Nothing is signed in.");
  }
}
