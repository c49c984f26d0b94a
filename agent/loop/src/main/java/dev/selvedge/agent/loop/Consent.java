package dev.selvedge.agent.loop;

import dev.selvedge.api.Person;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts questions to the person, one at a time. It never answers "not asked", since a tool would
 * then hand its confirmation to the model.
 */
final class Consent implements Person {
  private final Person person;
  private final boolean agreesToAll;
  private final Consumer<String> notices;

  Consent(Person person, boolean agreesToAll, Consumer<String> notices) {
    this.person = person;
    this.agreesToAll = agreesToAll;
    this.notices = notices;
  }

  @Override
  public boolean canBeAsked() {
    return person.canBeAsked();
  }

  @Override
  public synchronized Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    return person.ask(key, message, form);
  }

  @Override
  public synchronized Person.Answer confirm(String question) {
    Person.Answer answer = agreesToAll ? Person.Answer.YES : person.confirm(question);
    if (answer == Person.Answer.NOT_ASKED) {
      notices.accept(
          "Refused, since nobody could be asked; --yes allows it: "
              + Texts.shorten(Credentials.redact(Controls.oneLine(question)), 300));
    }
    return answer == Person.Answer.YES ? answer : Person.Answer.NO;
  }
}
