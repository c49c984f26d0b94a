package dev.selvedge.api.web;

import dev.selvedge.api.Caller;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One request to a {@link Route}. */
public interface PageRequest {
  String FORM_TOKEN = "proof";

  /** The field that tells one showing of a form from the next, so that each acts once. */
  String FORM_NONCE = "once";

  /** The field that holds the address of the page that a form is on. */
  String FORM_PAGE = "from";

  /** The field that tells a form from the others on its page. */
  String FORM_NAME = "form";

  Caller caller();

  /** A variable of the path, else a field of the form or the query; empty when it is absent. */
  String parameter(String name);

  default Optional<String> given(String name) {
    return Optional.of(parameter(name).strip()).filter(value -> !value.isEmpty());
  }

  /** The request's body, which must be JSON. */
  JsonNode body();

  /** The server's address as this visitor knows it, with no slash at its end. */
  String origin();

  /** The path and query of the page being shown or, for a form, of the page that it was on. */
  String page();

  /** Returns to the page that the form was on. */
  default PageResponse.Redirect back() {
    return new PageResponse.Redirect(page());
  }

  /** What the visitor had entered in the form of this name, if it has just failed. */
  Optional<Map<String, String>> entered(String form);

  /**
   * In a form's handler, goes on only once the visitor has said yes to these very words. The
   * handler then runs again from its start, so ask before any side effect. A tool's questions go
   * the same way.
   */
  void confirm(String question);

  /**
   * Calls a tool as the visitor, with its input record or a tree, and throws its failure. The
   * server shows the result's {@code notices}, {@code warnings} and shortfall, unless the page has.
   */
  <O> O call(String tool, Object input, Class<O> output);

  boolean mayCall(String tool);

  /** What a form must post as {@link #FORM_TOKEN}, to show that it is from one of our pages. */
  String formToken();
}
