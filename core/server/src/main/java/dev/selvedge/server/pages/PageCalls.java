package dev.selvedge.server.pages;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Caller;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.Route;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.server.http.Exchange;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request as its route sees it. It gathers what the tools that it calls have to say, and to ask.
 */
final class PageCalls implements PageRequest {
  /** The field that holds the hashes of the questions that the visitor has said yes to. */
  static final String ANSWERS = "confirmed";

  private final Dispatcher dispatcher;
  private final Exchange exchange;
  private final Caller caller;
  private final Route.Kind kind;
  private final Progress progress;
  private final Map<String, String> entered;
  private final Set<Notice> notices = new LinkedHashSet<>();
  private FormOutcome.@Nullable Question unanswered;

  PageCalls(
      Dispatcher dispatcher,
      Exchange exchange,
      Caller caller,
      Route.Kind kind,
      Progress progress,
      Map<String, String> entered) {
    this.dispatcher = dispatcher;
    this.exchange = exchange;
    this.caller = caller;
    this.kind = kind;
    this.progress = progress;
    this.entered = entered;
  }

  List<Notice> notices() {
    return List.copyOf(notices);
  }

  Optional<FormOutcome.Question> unanswered() {
    return Optional.ofNullable(unanswered);
  }

  @Override
  public Caller caller() {
    return caller;
  }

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

  @Override
  public String page() {
    if (kind != Route.Kind.PAGE) {
      return SignIn.within(parameter(FORM_PAGE));
    }
    String query =
        exchange.fields().keySet().stream()
            .filter(name -> !name.equals(FormSubmissions.OUTCOME))
            .map(name -> Html.encode(name) + "=" + Html.encode(parameter(name)))
            .collect(joining("&"));
    return exchange.path() + (query.isEmpty() ? "" : "?" + query);
  }

  @Override
  public Optional<Map<String, String>> entered(String form) {
    return Optional.of(entered).filter(fields -> form.equals(fields.get(FORM_NAME)));
  }

  /**
   * A route may read the output as a record of its own, which names only the fields that it shows.
   */
  @Override
  public <O> O call(String tool, Object input, Class<O> output) {
    Result.Success result =
        dispatcher.call(caller, tool, Json.tree(input), progress, new Prompter()).orThrow();
    Stream.of("notices", "warnings")
        .flatMap(field -> result.structured().path(field).valueStream())
        .filter(JsonNode::isString)
        .forEach(text -> notices.add(new Notice(Tone.WARNING, text.asString())));
    result
        .shortfall()
        .ifPresent(failure -> notices.add(new Notice(Tone.BAD, failure.error().message())));
    return output.isInstance(result.output())
        ? output.cast(result.output())
        : Binder.TOLERANT.bind(result.structured(), output, "");
  }

  @Override
  public void confirm(String question) {
    String answer = Sha256.of(question);
    if (!parameter(ANSWERS).contains(answer)) {
      unanswered = new FormOutcome.Question(question, exchange.path(), parameter(ANSWERS) + answer);
      throw new ToolError(ErrorCode.CONFIRMATION_REQUIRED, "This waits for the user's answer.");
    }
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

  /** A form can put a yes-or-no question, and no other. */
  private final class Prompter implements UserPrompter {
    @Override
    public boolean canBeAsked() {
      return kind == Route.Kind.FORM;
    }

    @Override
    public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
      return Optional.empty();
    }

    @Override
    public Answer confirm(String question) {
      if (!canBeAsked()) {
        return Answer.NOT_ASKED;
      }
      PageCalls.this.confirm(question);
      return Answer.YES;
    }
  }
}
