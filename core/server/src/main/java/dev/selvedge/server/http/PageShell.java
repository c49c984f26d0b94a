package dev.selvedge.server.http;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Resources;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The document around every page, even one for a request that was never admitted, and its three
 * files.
 */
public final class PageShell {
  public static final String TYPE = "text/html; charset=utf-8";
  public static final String POLICY =
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; frame-ancestors 'none'; form-action 'self'";

  /** Its address changes with its content, so a browser may keep it for good. */
  private static final class Asset {
    final String address;
    final Endpoint endpoint;

    Asset(String name, String type) {
      byte[] bytes = Resources.bytes(PageShell.class, name);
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

  private static final Asset STYLES = new Asset("site.css", "text/css; charset=utf-8");
  private static final Asset SCRIPT = new Asset("site.js", "text/javascript; charset=utf-8");
  private static final Asset ICON = new Asset("icon.svg", "image/svg+xml");

  private PageShell() {}

  public static List<Endpoint> endpoints() {
    return List.of(STYLES.endpoint, SCRIPT.endpoint, ICON.endpoint);
  }

  /** Some HTTP libraries accept HTML by default, but a browser sends no token. */
  static boolean isForBrowser(Function<String, @Nullable String> headers) {
    return String.valueOf(headers.apply("Accept")).contains("text/html")
        && headers.apply("Authorization") == null;
  }

  /** {@code bar} stands beside the product's name. */
  public static byte[] page(String title, Html bar, Html content) {
    Html head =
        tag(
            "head",
            tag("meta").with("charset", "utf-8"),
            tag("meta")
                .with("name", "viewport")
                .with("content", "width=device-width, initial-scale=1"),
            tag("title", title + " · Selvedge"),
            tag("link").with("rel", "icon").with("href", ICON.address),
            tag("link").with("rel", "stylesheet").with("href", STYLES.address),
            tag("script").with("src", SCRIPT.address).flag("defer", true));
    Html logo =
        tag("img").with("src", ICON.address).with("alt", "").with("width", 24).with("height", 24);
    Html body =
        tag(
            "body",
            tag("a.skip", "Skip to the content").with("href", "#content"),
            tag("header.bar", tag("div", tag("a.brand", logo, "Selvedge").with("href", "/"), bar)),
            tag("main", content).with("id", "content"),
            tag("footer", "Selvedge " + Version.CURRENT + " · times are UTC"));
    return ("<!doctype html>" + tag("html", head, body).with("lang", "en")).getBytes(UTF_8);
  }

  static byte[] failure(ErrorDocument failure) {
    return page(titleOf(failure), Html.group(), explain(failure, Html.group()));
  }

  public static String titleOf(ErrorDocument failure) {
    int status = failure.code().httpStatus();
    return status == 404 ? "Not found" : status == 403 ? "Not allowed" : "That did not work";
  }

  public static Html explain(ErrorDocument failure, Html nextStep) {
    return tag(
        "section.card.narrow",
        tag("h1", titleOf(failure)),
        tag("p", failure.error().message()),
        tag("p.row", Ui.link("/", "Go to the first page"), nextStep),
        tag("p.faint", failure.error().code() + " · " + failure.error().requestId()));
  }
}
