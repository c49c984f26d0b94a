package dev.selvedge.server.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.Markup;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.server.ServerToolset;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.AccessGuard;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import dev.selvedge.server.http.PageShell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Serves the routes that toolsets contribute. */
public final class ToolsetPages {
  private record Owned(String toolset, Route route) {
    /** The server's pages for readers concern only the caller, whatever their key is limited to. */
    boolean isWithin(List<String> toolsets) {
      return toolsets.contains(toolset)
          || (toolset.equals(ServerToolset.NAME) && route.audience() == Route.Audience.READER);
    }
  }

  private final Dispatcher dispatcher;
  private final CallerFactory callers;
  private final AccessGuard guard;
  private final List<Owned> routes = new ArrayList<>();
  private final FormSubmissions forms;
  private final PageFrame layout;

  public ToolsetPages(
      Dispatcher dispatcher, CallerFactory callers, AccessGuard guard, FormSubmissions forms) {
    this.forms = forms;
    this.layout = new PageFrame(this::menu, callers.personal());
    this.dispatcher = dispatcher;
    this.callers = callers;
    this.guard = guard;
    dispatcher
        .registry()
        .toolsets()
        .forEach(
            (name, toolset) ->
                toolset.routes().forEach(route -> routes.add(new Owned(name, route))));
  }

  public PageFrame layout() {
    return layout;
  }

  public List<Endpoint> endpoints() {
    return routes.stream()
        .map(
            owned ->
                new Endpoint(
                    owned.route().kind().method(),
                    owned.route().path(),
                    styleOf(owned.route()),
                    owned.route().audience(),
                    exchange -> serve(owned, exchange)))
        .toList();
  }

  private static Endpoint.Style styleOf(Route route) {
    return switch (route.kind()) {
      case PAGE, FORM, QUERY -> Endpoint.Style.PAGE;
      case GET -> Endpoint.Style.DATA;
      case POST -> Endpoint.Style.API;
    };
  }

  /** What everyone uses comes before what only admins do. */
  private List<Route> menu(Identity identity) {
    List<String> toolsets = callers.toolsets(identity, Surface.PAGE);
    return routes.stream()
        .filter(owned -> owned.isWithin(toolsets))
        .map(Owned::route)
        .filter(route -> route.menu() != null && guard.admits(identity, route.audience()))
        .sorted(Comparator.comparing(route -> route.audience() == Route.Audience.ADMIN))
        .toList();
  }

  private void serve(Owned owned, Exchange exchange) {
    Route route = owned.route();
    Identity identity = exchange.identity().orElseThrow();
    Caller caller = callers.of(exchange, route.kind().forBrowsers() ? Surface.PAGE : Surface.REST);
    if (!owned.isWithin(caller.toolsets())) {
      List<Route> others = route.path().equals("/") ? menu(identity) : List.of();
      if (others.isEmpty()) {
        throw ToolError.forbidden(
            "This belongs to the toolset '" + owned.toolset() + "', which is not enabled for you.");
      }
      exchange.redirect(others.getFirst().path());
      return;
    }
    if (route.kind() == Route.Kind.POST || route.kind() == Route.Kind.FORM) {
      guard.countPost(identity);
    }
    if (route.kind() == Route.Kind.FORM) {
      forms.submit(
          exchange,
          progress -> new PageCalls(dispatcher, exchange, caller, route.kind(), progress, Map.of()),
          route.handler());
      return;
    }
    Optional<FormOutcome> outcome =
        route.kind() == Route.Kind.PAGE ? forms.toTell(exchange) : Optional.empty();
    PageCalls request =
        new PageCalls(
            dispatcher,
            exchange,
            caller,
            route.kind(),
            Progress.NONE,
            outcome.map(FormOutcome::entered).orElse(Map.of()));
    switch (route.handler().apply(request)) {
      case PageResponse.Page page ->
          layout.send(
              exchange,
              200,
              page.title(),
              Html.group(
                  outcome.stream().flatMap(told -> told.notices().stream()).map(Ui::notice),
                  withNotices(page.content(), request)));
      case PageResponse.Fragment part ->
          exchange.send(
              200, PageShell.TYPE, withNotices(part.content(), request).toString().getBytes(UTF_8));
      case PageResponse.Redirect redirect -> exchange.redirect(SignIn.within(redirect.path()));
      case PageResponse.Document document ->
          sendData(exchange, "application/json", Json.compact(document.value()).getBytes(UTF_8));
      case PageResponse.Download file ->
          sendData(
              exchange.with(
                  "Content-Disposition",
                  "attachment; filename*=UTF-8''" + Html.encode(file.name())),
              file.mimeType(),
              file.bytes().get());
    }
  }

  /** Puts before the content whatever the tools said that it does not. */
  private static Html withNotices(Markup content, PageCalls request) {
    String shown = request.notices().isEmpty() ? "" : content.toString();
    return Html.group(
        request.notices().stream()
            .filter(notice -> !shown.contains(Html.group(notice.text()).toString()))
            .map(Ui::notice),
        content);
  }

  private static void sendData(Exchange exchange, String type, byte[] bytes) {
    if (exchange.request().getMethod().equals("POST")) {
      exchange.send(200, type, bytes);
    } else {
      exchange.sendUnlessHeld(Exchange.tagOf(bytes), type, bytes);
    }
  }
}
