package dev.selvedge.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.runtime.events.Event;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.stream.LongStream;

/** This process's figures for Prometheus. Labels come from declarations, never from a client. */
public final class Metrics {
  private static final Duration[] BUCKETS =
      LongStream.of(5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  public Metrics(ConcurrencyLimiter admission) {
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    Gauge.builder("selvedge.http.waiting", admission::waiting)
        .description("Requests waiting for their turn")
        .register(registry);
  }

  public void count(Event event) {
    if (!event.tool().equals(RefusalLog.TOOL)) {
      timer(
              "selvedge.tool.calls",
              "Calls through the Dispatcher",
              "tool",
              event.tool(),
              "surface",
              JsonShape.nameOf(event.surface()),
              "outcome",
              event.outcome())
          .record(Duration.ofMillis(event.millis()));
    }
  }

  void count(String route, int status, Duration took) {
    timer(
            "selvedge.http.requests",
            "HTTP requests",
            "route",
            route,
            "status",
            String.valueOf(status))
        .record(took);
  }

  public Endpoint endpoint() {
    return new Endpoint(
        "GET",
        "/metrics",
        Endpoint.Style.DATA,
        Audience.READER,
        exchange ->
            exchange.send(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                registry.scrape().getBytes(UTF_8)));
  }

  private Timer timer(String name, String description, String... tags) {
    return Timer.builder(name)
        .description(description)
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(registry);
  }
}
