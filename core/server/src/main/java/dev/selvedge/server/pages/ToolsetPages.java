package dev.selvedge.server.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.access.Identity;
import dev.selvedge.server.http.AccessGuard;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Serves the routes that toolsets contribute. */
public final class ToolsetPages {
  private record Owned(String toolset, Route route) {}

  private final Dispatcher dispatcher;
  private final CallerFactory callers;
  private final AccessGuard guard;
  private final List<Owned> routes = new ArrayList<>();
  private final PageFrame layout = new PageFrame(this::menu);

  public ToolsetPages(Dispatcher dispatcher, CallerFactory callers, AccessGuard guard) {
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
      case PAGE, FORM -> Endpoint.Style.PAGE;
      case GET -> Endpoint.Style.DATA;
      case POST -> Endpoint.Style.API;
    };
  }

  /** What everyone uses comes before what only admins do. */
  private List<Route> menu(Identity identity) {
    List<String> toolsets = callers.toolsets(identity, Surface.PAGE);
    return routes.stream()
        .filter(owned -> toolsets.contains(owned.toolset()))
        .map(Owned::route)
        .filter(route -> route.menu() != null && guard.admits(identity, route.audience()))
        .sorted(Comparator.comparing(route -> route.audience() == Route.Audience.ADMIN))
        .toList();
  }

  private void serve(Owned owned, Exchange exchange) {
    Route route = owned.route();
    Identity identity = exchange.identity().orElseThrow();
    Caller caller = callers.of(exchange, route.kind().forBrowsers() ? Surface.PAGE : Surface.REST);
    if (!caller.toolsets().contains(owned.toolset())) {
      List<Route> others = route.path().equals("/") ? menu(identity) : List.of();
      if (others.isEmpty()) {
        throw ToolError.forbidden(
            "This belongs to the toolset '" + owned.toolset() + "', which is not enabled for you.");
      }
      exchange.redirect(others.getFirst().path());
      return;
    }
    if (route.kind().method().equals("POST")) {
      guard.countPost(identity);
    }
    switch (route.handler().apply(new Request(dispatcher, exchange, caller))) {
      case PageResponse.Page page ->
          layout.send(exchange, 200, page.title(), Html.group(page.content()));
      case PageResponse.Fragment part ->
          exchange.send(200, "text/html; charset=utf-8", part.content().toString().getBytes(UTF_8));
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

  private static void sendData(Exchange exchange, String type, byte[] bytes) {
    if (exchange.request().getMethod().equals("POST")) {
      exchange.send(200, type, bytes);
    } else {
      exchange.sendUnlessHeld(Exchange.tagOf(bytes), type, bytes);
    }
  }

  private record Request(Dispatcher dispatcher, Exchange exchange, Caller caller)
      implements PageRequest {
    @Override
    public String parameter(String name) {
      return exchange.parameter(name);
    }

    @Override
    public JsonNode body() {
      return exchange.json();
    }

    @Override
    public String origin() {
      return exchange.origin();
    }

    /**
     * A route may read the output as a record of its own, which names only the fields that it
     * shows.
     */
    @Override
    public <O> O call(String tool, Object input, Class<O> output) {
      Result.Success result = dispatcher.call(caller, tool, Json.tree(input)).orThrow();
      return output.isInstance(result.output())
          ? output.cast(result.output())
          : Binder.TOLERANT.bind(result.structured(), output, "");
    }

    @Override
    public boolean mayCall(String tool) {
      return dispatcher.registry().offeredTo(caller).stream()
          .anyMatch(listing -> listing.tool().name().equals(tool));
    }

    @Override
    public String formToken() {
      return exchange.proof();
    }
  }
}
