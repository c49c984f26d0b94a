package dev.selvedge.cli.terminal;

import dev.selvedge.agent.loop.FormField;
import dev.selvedge.api.Person;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Asks the person at a plain terminal, a line at a time. */
public record Questions(Terminal terminal) implements Person {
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
    for (FormField field : FormField.allOf(form)) {
      String choices =
          field.choices().isEmpty() ? "" : " (" + String.join(", ", field.choices()) + ")";
      field.fill(values, terminal.ask(field.title() + choices + ": "));
    }
    return Optional.of(values);
  }
}
