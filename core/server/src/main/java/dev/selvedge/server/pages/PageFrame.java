package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Route;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.PageShell;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Sends a page with the menu of whoever is signed in.
 *
 * @param personal whether the server is for the home's owner alone, who has no key
 */
public record PageFrame(Function<Identity, List<Route>> menu, boolean personal) {
  public void send(Exchange exchange, int status, String title, Html content) {
    exchange.sendPage(status, PageShell.page(title, bar(exchange), content));
  }

  /** {@code formTarget} is one more place, besides this server, at which a form may end. */
  public void send(Exchange exchange, int status, String title, Html content, String formTarget) {
    exchange
        .with("Content-Security-Policy", PageShell.POLICY + " " + formTarget)
        .send(status, PageShell.TYPE, PageShell.page(title, bar(exchange), content));
  }

  private Html bar(Exchange exchange) {
    Identity identity = exchange.identity().orElseThrow();
    List<Route> routes = menu.apply(identity);
    String address = exchange.request().getRequestURI();
    String here =
        routes.stream()
            .map(Route::path)
            .filter(path -> address.equals(path) || address.startsWith(path + "/"))
            .max(Comparator.comparingInt(String::length))
            .orElse("");
    return Html.group(
        tag(
                "nav",
                routes.stream()
                    .map(
                        route ->
                            Ui.link(route.path(), route.menu())
                                .with(
                                    "aria-current", route.path().equals(here) ? "page" : "false")))
            .with("aria-label", "Pages"),
        identity.isAnonymous()
            ? tag("div.who", Ui.link(SignIn.PATH, "Sign in"))
            : tag(
                "div.who",
                tag("span", identity.name()),
                Ui.form(exchange.proof(), SignIn.OUT_PATH, Ui.button(Tone.FAINT, "Sign out"))));
  }
}
