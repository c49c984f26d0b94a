package dev.selvedge.api.web;

import dev.selvedge.api.Caller;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** One request to a {@link Route}. */
public interface PageRequest {
  String FORM_TOKEN = "proof";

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

  /** Calls a tool as the visitor, with its input record or a tree, and throws its failure. */
  <O> O call(String tool, Object input, Class<O> output);

  boolean mayCall(String tool);

  /** What a form must post as {@link #FORM_TOKEN}, to show that it is from one of our pages. */
  String formToken();
}
