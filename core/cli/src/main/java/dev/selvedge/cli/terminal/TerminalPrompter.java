package dev.selvedge.cli.terminal;

import dev.selvedge.agent.loop.FormField;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Asks the person at a plain terminal, a line at a time. */
public record TerminalPrompter(Terminal terminal) implements UserPrompter {
  @Override
  public boolean canBeAsked() {
    return true;
  }

  @Override
  public UserPrompter.Answer confirm(String question) {
    return terminal.agrees(question) ? UserPrompter.Answer.YES : UserPrompter.Answer.NO;
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    ObjectNode values = Json.object();
    terminal.err().println(ControlCodes.strip(message));
    for (FormField field : FormField.allOf(form)) {
      String choices =
          field.choices().isEmpty() ? "" : " (" + String.join(", ", field.choices()) + ")";
      field.fill(values, terminal.ask(field.title() + choices + ": "));
    }
    return Optional.of(values);
  }
}
