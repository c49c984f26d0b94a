package dev.selvedge.cli.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.RetryAfter;
import dev.selvedge.server.rest.ProgressEvents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.util.Optional;
import java.util.concurrent.Flow;
import tools.jackson.databind.JsonNode;

/** How a server's response ended, whether it came whole or after reports of progress. */
record Answer(int status, String body, Optional<String> retryAfter) {
  static HttpResponse.BodyHandler<Answer> reportingTo(Progress progress) {
    return head -> {
      if (head.headers().firstValue("Content-Type").orElse("").startsWith("text/event-stream")) {
        return BodySubscribers.fromLineSubscriber(new Events(progress), Events::end, UTF_8, null);
      }
      return BodySubscribers.mapping(
          BodySubscribers.ofString(UTF_8),
          body ->
              new Answer(head.statusCode(), body, head.headers().firstValue(RetryAfter.HEADER)));
    };
  }

  private static final class Events implements Flow.Subscriber<String> {
    private static final String DATA = "data:";

    private final Progress progress;
    private Optional<Answer> last = Optional.empty();

    Events(Progress progress) {
      this.progress = progress;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(String line) {
      if (!line.startsWith(DATA)) {
        return;
      }
      JsonNode event = Json.parse(line.substring(DATA.length()), "The server's event");
      if (event.has("status")) {
        ProgressEvents.End end = Binder.TOLERANT.bind(event, ProgressEvents.End.class, "");
        Optional<String> wait = end.body().at("/error/details/retry_after_seconds").asStringOpt();
        last = Optional.of(new Answer(end.status(), Json.compact(end.body()), wait));
      } else {
        ProgressEvents.Step step = Binder.TOLERANT.bind(event, ProgressEvents.Step.class, "");
        progress.report(
            Texts.shorten(Controls.oneLine(step.stage()), 200), step.done(), step.total());
      }
    }

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}

    Answer end() {
      return last.orElseThrow(
          () -> new UncheckedIOException(new IOException("The events ended without a result")));
    }
  }
}
