package dev.selvedge.server.pages;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.text.Units;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.server.http.Endpoint;
import dev.selvedge.server.http.Exchange;
import java.time.Duration;
import java.util.List;

/** The page of a form that is not finished: its progress, or its question. */
public record SubmissionPage(FormSubmissions forms, PageFrame layout) {
  private static final String PATH = "/forms/";

  /** Work that has not reported for so long has died with its server. */
  private static final Duration SILENCE = Duration.ofMinutes(2);

  public List<Endpoint> endpoints() {
    return List.of(
        new Endpoint("GET", PATH + "{id}", Endpoint.Style.PAGE, Route.Audience.READER, this::show),
        new Endpoint(
            "POST", PATH + "{id}", Endpoint.Style.PAGE, Route.Audience.READER, this::cancel));
  }

  static String address(FormOutcomes.Id id) {
    return PATH + Html.encode(id.text());
  }

  private void show(Exchange exchange) {
    FormOutcomes.Id id = FormOutcomes.Id.of(exchange, exchange.parameter("id"));
    FormOutcome outcome =
        forms
            .outcomes()
            .find(id)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "What became of a form is kept for an hour, and only for the browser that"
                            + " sent it."));
    if (outcome.question() != null) {
      layout.send(exchange, 200, "Confirm", question(exchange, id, outcome, outcome.question()));
    } else if (outcome.progress() == null) {
      exchange.redirect(FormSubmissions.address(id, outcome));
    } else if (outcome.progress().at().plus(SILENCE).isBefore(forms.clock().instant())) {
      forms.redirect(
          exchange,
          new PageResponse.Redirect(outcome.path())
              .with(
                  new Notice(
                      Tone.BAD,
                      "The server stopped reporting on this work, and may have been restarted."
                          + " Check what was done, and send the form again.")));
    } else {
      layout.send(exchange, 200, "Working", progress(exchange, id, outcome.progress()));
    }
  }

  private void cancel(Exchange exchange) {
    FormOutcomes.Id id = FormOutcomes.Id.of(exchange, exchange.parameter("id"));
    forms.outcomes().find(id).ifPresent(_ -> forms.outcomes().cancel(id));
    exchange.redirect(address(id));
  }

  private Html progress(Exchange exchange, FormOutcomes.Id id, FormOutcome.Running running) {
    Html bar = tag("progress").with("aria-label", running.stage());
    Html state =
        running.total() == 0
            ? Html.group(tag("p", running.stage()), bar)
            : Html.group(
                tag(
                    "p",
                    running.stage()
                        + ": "
                        + Units.number(running.done())
                        + " of "
                        + Units.number(running.total())),
                bar.with("value", running.done()).with("max", running.total()));
    return tag(
        "section.card.narrow",
        tag("h1", forms.outcomes().isCancelled(id) ? "Stopping" : "Working"),
        tag("div", state).with("id", "progress"),
        tag("p.faint", "It goes on if you leave this page."),
        Ui.form(
            exchange.proof(),
            address(id),
            tag("div.row", Ui.button(Tone.PLAIN, "Stop"), Ui.link(address(id), "Check again"))));
  }

  /** A question's indented lines are a list. */
  private static Html question(
      Exchange exchange, FormOutcomes.Id id, FormOutcome outcome, FormOutcome.Question question) {
    return tag(
        "section.card.narrow.question",
        tag("h1", "Confirm"),
        question
            .text()
            .lines()
            .map(line -> tag(line.startsWith(" ") ? "p.item" : "p", line.strip())),
        Ui.form(
            exchange.proof(),
            question.action(),
            outcome.entered().entrySet().stream()
                .map(field -> Ui.hidden(field.getKey(), field.getValue())),
            Ui.hidden(PageRequest.FORM_NONCE, id.text()),
            Ui.hidden(PageCalls.ANSWERS, question.answers()),
            tag(
                "div.row",
                Ui.button(Tone.STRONG, "Go ahead"),
                Ui.link(FormSubmissions.pageTelling(id, outcome), "Cancel"))));
  }
}
