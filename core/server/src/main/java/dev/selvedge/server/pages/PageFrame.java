package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Resources;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.runtime.Version;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** The frame around every page, and the three files that it loads. */
public final class PageFrame {
  private static final String POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; frame-ancestors 'none'; form-action 'self' ";

  /** Its address changes with its content, so a browser may keep it for good. */
  private static final class Asset {
    final String address;
    final Endpoint endpoint;

    Asset(String name, String type) {
      byte[] bytes = Resources.bytes(PageFrame.class, name);
      address = "/assets/" + name + "?v=" + Sha256.of(bytes).substring(0, 12);
      endpoint =
          new Endpoint(
              "GET",
              "/assets/" + name,
              Endpoint.Style.FREE,
              Route.Audience.ANYONE,
              exchange ->
                  exchange
                      .with("Cache-Control", "public, max-age=31536000, immutable")
                      .send(200, type, bytes));
    }
  }

  private final Asset styles = new Asset("site.css", "text/css; charset=utf-8");
  private final Asset script = new Asset("site.js", "text/javascript; charset=utf-8");
  private final Asset icon = new Asset("icon.svg", "image/svg+xml");
  private final Function<Identity, List<Route>> menu;

  public PageFrame(Function<Identity, List<Route>> menu) {
    this.menu = menu;
  }

  public List<Endpoint> endpoints() {
    return List.of(styles.endpoint, script.endpoint, icon.endpoint);
  }

  public void send(Exchange exchange, int status, String title, Html content) {
    send(exchange, status, title, content, "");
  }

  /** {@code formTarget} is one more place, besides this server, at which a form may end. */
  public void send(Exchange exchange, int status, String title, Html content, String formTarget) {
    Html head =
        tag(
            "head",
            tag("meta").with("charset", "utf-8"),
            tag("meta")
                .with("name", "viewport")
                .with("content", "width=device-width, initial-scale=1"),
            tag("title", title + " · Selvedge"),
            tag("link").with("rel", "icon").with("href", icon.address),
            tag("link").with("rel", "stylesheet").with("href", styles.address),
            tag("script").with("src", script.address).flag("defer", true));
    Html body =
        tag(
            "body",
            tag("a.skip", "Skip to the content").with("href", "#content"),
            bar(exchange),
            tag("main", content).with("id", "content"),
            tag("footer", "Selvedge " + Version.CURRENT + " · times are UTC"));
    byte[] page = ("<!doctype html>" + tag("html", head, body).with("lang", "en")).getBytes(UTF_8);
    exchange
        .with("Content-Security-Policy", (POLICY + formTarget).strip())
        .send(status, "text/html; charset=utf-8", page);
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
    return tag(
        "header.bar",
        tag(
            "div",
            tag(
                    "a.brand",
                    tag("img")
                        .with("src", icon.address)
                        .with("alt", "")
                        .with("width", 24)
                        .with("height", 24),
                    "Selvedge")
                .with("href", "/"),
            tag(
                    "nav",
                    routes.stream()
                        .map(
                            route ->
                                Ui.link(route.path(), route.menu())
                                    .with(
                                        "aria-current",
                                        route.path().equals(here) ? "page" : "false")))
                .with("aria-label", "Pages"),
            identity.isAnonymous()
                ? tag("div.who", Ui.link(SignIn.PATH, "Sign in"))
                : tag(
                    "div.who",
                    tag("span", identity.name()),
                    Ui.form(
                        exchange.proof(), SignIn.OUT_PATH, Ui.button(Tone.FAINT, "Sign out")))));
  }
}
