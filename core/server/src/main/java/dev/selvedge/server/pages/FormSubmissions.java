package dev.selvedge.server.pages;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.server.http.Exchange;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs a form's handler once, however often the form arrives, and redirects to a page that tells
 * the outcome. No browser is left on the answer to a post, so a reload repeats nothing.
 */
public record FormSubmissions(FormOutcomes outcomes, Clock clock) {
  /** The parameter by which a page finds the outcome that it is to tell. */
  static final String OUTCOME = "done";

  void submit(
      Exchange exchange,
      Function<FormProgress, PageCalls> calls,
      Function<PageRequest, ? extends PageResponse> handler) {
    // Without a nonce, as from a script, every post is a new one.
    FormOutcomes.Id id =
        exchange.parameter(PageRequest.FORM_NONCE).isEmpty()
            ? newId(exchange)
            : FormOutcomes.Id.of(
                exchange,
                Sha256.of(exchange.path() + Json.compact(exchange.fields())).substring(0, 32));
    FormProgress progress = new FormProgress(exchange, id, outcomes, clock);
    if (!outcomes.claim(id, progress.outcome())) {
      // A double click abandons the first answer, perhaps with its notices already fetched.
      outcomes.markUnseen(id);
      exchange.redirect(SubmissionPage.address(id));
      return;
    }
    FormOutcome outcome;
    try (progress) {
      progress.start();
      outcome = run(exchange, calls.apply(progress), handler);
    } catch (RuntimeException e) {
      outcomes.put(id, failed(exchange, "The server failed unexpectedly. Its log says why."));
      throw e;
    }
    outcomes.put(id, outcome);
    if (!exchange.response().isCommitted()) {
      exchange.redirect(address(id, outcome));
    }
  }

  /** Ends a post that needed none of the above. */
  void redirect(Exchange exchange, PageResponse.Redirect redirect) {
    FormOutcomes.Id id = newId(exchange);
    FormOutcome outcome = FormOutcome.done(redirect.path(), redirect.notices());
    outcomes.put(id, outcome);
    exchange.redirect(address(id, outcome));
  }

  /** Leads the session that has just begun with this cookie back to a form. */
  void returnTo(Exchange exchange, String cookie, FormOutcome outcome) {
    FormOutcomes.Id id = new FormOutcomes.Id(RandomTokens.hex(16), cookie);
    outcomes.put(id, outcome);
    exchange.redirect(address(id, outcome));
  }

  /** The outcome that this page is the first to tell, if any. */
  Optional<FormOutcome> toTell(Exchange exchange) {
    if (exchange.parameter(OUTCOME).isEmpty() || !exchange.method().equals("GET")) {
      return Optional.empty();
    }
    FormOutcomes.Id id = FormOutcomes.Id.of(exchange, exchange.parameter(OUTCOME));
    return outcomes.find(id).filter(outcome -> outcome.progress() == null && outcomes.markSeen(id));
  }

  static String address(FormOutcomes.Id id, FormOutcome outcome) {
    if (!outcome.isFinished()) {
      return SubmissionPage.address(id);
    }
    return outcome.notices().isEmpty() ? SignIn.within(outcome.path()) : pageTelling(id, outcome);
  }

  static String pageTelling(FormOutcomes.Id id, FormOutcome outcome) {
    String page = SignIn.within(outcome.path()).replaceFirst("#.*", "");
    return page + (page.contains("?") ? "&" : "?") + OUTCOME + "=" + id.text();
  }

  private static FormOutcome run(
      Exchange exchange, PageCalls request, Function<PageRequest, ? extends PageResponse> handler) {
    try {
      PageResponse.Redirect redirect = (PageResponse.Redirect) handler.apply(request);
      return FormOutcome.done(
          redirect.path(),
          Stream.concat(redirect.notices().stream(), request.notices().stream())
              .distinct()
              .toList());
    } catch (ToolError e) {
      return request
          .unanswered()
          .map(
              question ->
                  new FormOutcome(request.page(), List.of(), entered(exchange), null, question))
          .orElseGet(() -> failed(exchange, ErrorDocument.of(e).error().message()));
    }
  }

  private static FormOutcome failed(Exchange exchange, String message) {
    return new FormOutcome(
        exchange.parameter(PageRequest.FORM_PAGE),
        List.of(new Notice(Tone.BAD, message)),
        entered(exchange),
        null,
        null);
  }

  static Map<String, String> entered(Exchange exchange) {
    Map<String, String> fields = new LinkedHashMap<>();
    exchange.fields().forEach((name, values) -> fields.put(name, values.getFirst()));
    fields
        .keySet()
        .removeAll(Set.of(PageRequest.FORM_TOKEN, PageRequest.FORM_NONCE, PageCalls.ANSWERS));
    return fields;
  }

  private static FormOutcomes.Id newId(Exchange exchange) {
    return FormOutcomes.Id.of(exchange, RandomTokens.hex(16));
  }
}
