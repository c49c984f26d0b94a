package dev.selvedge.agent.loop;

import dev.selvedge.api.UserPrompter;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * Puts questions to the person, one at a time. It never answers "not asked", since a tool would
 * then hand its confirmation to the model.
 */
final class ApprovalPrompts implements UserPrompter {
  private final UserPrompter person;
  private final boolean agreesToAll;
  private final Consumer<String> notices;

  ApprovalPrompts(UserPrompter person, boolean agreesToAll, Consumer<String> notices) {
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
  public UserPrompter.Answer confirm(String question) {
    return confirm(question, "");
  }

  @Override
  public synchronized UserPrompter.Answer confirm(String question, String scope) {
    UserPrompter.Answer answer =
        agreesToAll ? UserPrompter.Answer.YES : person.confirm(question, scope);
    if (answer == UserPrompter.Answer.NOT_ASKED) {
      notices.accept(
          "Refused, since nobody could be asked; --yes allows it: "
              + Texts.shorten(CredentialRedactor.redact(ControlCodes.oneLine(question)), 300));
    }
    return answer == UserPrompter.Answer.YES ? answer : UserPrompter.Answer.NO;
  }
}
