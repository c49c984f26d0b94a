package dev.selvedge.server.pages;

import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.server.http.Exchange;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Watches a form's handler from another thread. If it is slow, the browser is sent to a page of its
 * progress, and the work goes on whether or not anyone stays to watch.
 */
final class FormProgress implements Progress, AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private record Stage(String name, long done, long total) {}

  private final Exchange exchange;
  private final FormOutcomes.Id id;
  private final FormOutcomes outcomes;
  private final Clock clock;
  private final String page;
  private final ScheduledExecutorService ticks =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private volatile Stage stage = new Stage("Working", 0, 0);
  private volatile boolean cancelled;

  FormProgress(Exchange exchange, FormOutcomes.Id id, FormOutcomes outcomes, Clock clock) {
    this.exchange = exchange;
    this.id = id;
    this.outcomes = outcomes;
    this.clock = clock;
    this.page = exchange.parameter(PageRequest.FORM_PAGE);
  }

  void start() {
    var _ =
        ticks.scheduleWithFixedDelay(
            this::publish, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public void report(String name, long done, long total) {
    stage = new Stage(name, done, total);
  }

  @Override
  public boolean isCancelled() {
    return cancelled;
  }

  FormOutcome outcome() {
    Stage now = stage;
    return new FormOutcome(
        page,
        List.of(),
        Map.of(),
        new FormOutcome.Running(
            CredentialRedactor.redact(now.name()), now.done(), now.total(), clock.instant()),
        null);
  }

  private void publish() {
    try {
      outcomes.put(id, outcome());
      cancelled = outcomes.isCancelled(id);
    } catch (ToolError e) {
      LoggerFactory.getLogger(FormProgress.class)
          .warn("A form's progress could not be stored. {}", e.getMessage());
    }
    if (!exchange.response().isCommitted()) {
      exchange.redirectEarly(SubmissionPage.address(id));
    }
  }

  /** Waits for a report that is being stored, which must not overwrite the outcome. */
  @Override
  public void close() {
    ticks.close();
  }
}
