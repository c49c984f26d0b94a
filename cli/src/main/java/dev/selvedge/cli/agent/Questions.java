package dev.selvedge.cli.agent;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Person;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the person at a plain terminal, a line at a time. */
record Questions(Terminal terminal) implements Person {
  @Override
  public boolean canBeAsked() {
    return true;
  }

  @Override
  public Person.Answer confirm(String question) {
    return terminal.agrees(question) ? Person.Answer.YES : Person.Answer.NO;
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    ObjectNode values = Json.object();
    terminal.err().println(Controls.strip(message));
    form.path("properties")
        .forEachEntry(
            (name, schema) -> {
              String choices =
                  schema
                      .path(schema.has("enum") ? "enum" : "examples")
                      .valueStream()
                      .map(JsonNode::asString)
                      .collect(joining(", "));
              values.put(
                  name, terminal.ask(name + (choices.isEmpty() ? ": " : " (" + choices + "): ")));
            });
    return Optional.of(values);
  }
}
