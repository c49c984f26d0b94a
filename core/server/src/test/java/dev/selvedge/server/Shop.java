package dev.selvedge.server;

import dev.selvedge.api.Effect;
import dev.selvedge.api.Job;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A toolset with one tool and one route of each kind that the server treats differently. */
final class Shop implements Toolset {
  record Words(@Nullable String text, @LocalOnly @Nullable String file) {}

  record Seen(String caller, String connection) {}

  final AtomicInteger restocked = new AtomicInteger();
  final Semaphore queued = new Semaphore(0);
  final Semaphore till = new Semaphore(0);

  @Override
  public List<Tool<?, ?>> tools() {
    return List.of(
        words("browse", Role.READER).traits(Trait.ANONYMOUS).handler((input, _) -> input),
        words("order", Role.OPERATOR)
            .effect(Effect.WRITE)
            .traits(Trait.NEEDS_WRITE_OPT_IN, Trait.AUDITED)
            .handler((input, _) -> input),
        words("open_safe", Role.READER).traits(Trait.LOCAL_ONLY).handler((input, _) -> input),
        words("restock", Role.ADMIN)
            .effect(Effect.WRITE)
            .handler((_, _) -> new Words("" + restocked.incrementAndGet(), null)),
        words("confirm", Role.READER)
            .handler((_, call) -> new Words(call.person().confirm("Sure?").name(), null)),
        words("break", Role.READER)
            .handler(
                (input, _) -> {
                  throw new IllegalStateException(
                      "/srv/private", input.text() == null ? null : new OutOfMemoryError());
                }),
        words("queue", Role.READER)
            .handler(
                (input, _) -> {
                  queued.release();
                  till.acquireUninterruptibly();
                  return input;
                }),
        Tool.named("mirror", Tool.NoInput.class, Seen.class)
            .description("A sample.")
            .effect(Effect.READ)
            .role(Role.READER)
            .handler((_, call) -> new Seen(call.caller().id(), call.caller().connection())));
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.page(
                "/",
                Audience.CATALOG,
                visit ->
                    new PageResponse.Page(
                        "Shop", Ui.form(visit, "/buy", Html.tag("p", visit.caller().id()))))
            .inMenu("Shop"),
        Route.form("/buy", Audience.READER, _ -> new PageResponse.Redirect("/")),
        Route.get(
            "/shelf/{name}/{+rest}",
            Audience.READER,
            visit ->
                new PageResponse.Document(
                    List.of(visit.parameter("name"), visit.parameter("rest")))),
        Route.post(
            "/complain",
            Audience.ANYONE,
            visit -> new PageResponse.Document(visit.call("browse", visit.body(), Words.class))));
  }

  @Override
  public List<Job> jobs() {
    return List.of(new Job("restock", new Words(null, null), Duration.ofHours(6)));
  }

  private static Tool.Builder<Words, Words> words(String name, Role role) {
    return Tool.named(name, Words.class, Words.class)
        .description("A sample.")
        .effect(Effect.READ)
        .role(role);
  }
}
