package dev.selvedge.api.web;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An address that a toolset answers on a server. Its handler gets its data by calling tools.
 *
 * @param path such as <code>/apps/{name}</code>; <code>{+name}</code> may span several segments
 * @param menu its label in every page's menu, for those who may open it
 */
public record Route(
    Kind kind,
    String path,
    Audience audience,
    @Nullable String menu,
    Function<PageRequest, ? extends PageResponse> handler) {
  /** Who is expected: a browser, which has a session and reads failures as pages, or a program. */
  public enum Kind {
    PAGE("GET", true),
    /** Takes what a form of a page sends. */
    FORM("POST", true),
    /** Only reads, but is posted, since its input may be too long for an address. */
    QUERY("POST", true),
    GET("GET", false),
    POST("POST", false);

    private final String method;
    private final boolean forBrowsers;

    Kind(String method, boolean forBrowsers) {
      this.method = method;
      this.forBrowsers = forBrowsers;
    }

    public String method() {
      return method;
    }

    public boolean forBrowsers() {
      return forBrowsers;
    }
  }

  /** Who gets in. Each tool that the handler calls still makes its own check. */
  public enum Audience {
    ANYONE,
    /** Readers, and anyone at all where the operator has opened the catalog. */
    CATALOG,
    READER,
    OPERATOR,
    ADMIN
  }

  public static Route page(
      String path, Audience audience, Function<PageRequest, PageResponse> handler) {
    return new Route(Kind.PAGE, path, audience, null, handler);
  }

  public static Route query(
      String path, Audience audience, Function<PageRequest, PageResponse> handler) {
    return new Route(Kind.QUERY, path, audience, null, handler);
  }

  /**
   * A form's action. The server runs it once however often the form is sent, and shows its progress
   * if it is slow. A {@code ToolError} leads back to the form, with the message and the input.
   */
  public static Route form(
      String path, Audience audience, Function<PageRequest, PageResponse.Redirect> handler) {
    return new Route(Kind.FORM, path, audience, null, handler);
  }

  public static Route get(
      String path, Audience audience, Function<PageRequest, PageResponse> handler) {
    return new Route(Kind.GET, path, audience, null, handler);
  }

  public static Route post(
      String path, Audience audience, Function<PageRequest, PageResponse> handler) {
    return new Route(Kind.POST, path, audience, null, handler);
  }

  public Route inMenu(String label) {
    return new Route(kind, path, audience, label, handler);
  }
}
