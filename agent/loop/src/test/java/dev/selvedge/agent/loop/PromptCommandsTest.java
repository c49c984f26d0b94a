package dev.selvedge.agent.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.Rig;
import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PromptCommandsTest {
  private static String fill(String template, String arguments) {
    return PromptCommands.fill(template, arguments, command -> "<" + command + ">");
  }

  @Test
  void argumentsGoWhereTheFileSays() {
    assertThat(fill("Fix $1 for $2, at $1.50: $ARGUMENTS", "12 'Ann Lee'"))
        .isEqualTo("Fix 12 for Ann Lee, at $1.50: 12 'Ann Lee'");
    assertThat(fill("$0 then $1 then $ARGUMENTS[0]", "a b")).isEqualTo("a then b then a");
    assertThat(fill("Review.", "don't rush")).isEqualTo("Review.\n\nARGUMENTS: don't rush");
    assertThat(fill("Log: !`git log $1 | awk '{print $2}'`", "a;b"))
        .isEqualTo("Log: <git log 'a;b' | awk '{print $2}'>");
  }

  @Test
  void argumentsStayText() {
    Property.check(
        500,
        random -> {
          String arguments = Property.text(random, "a $1!`\\'\";", 12);
          assertThat(fill("[ $ARGUMENTS ]", arguments)).isEqualTo("[ " + arguments + " ]");
        });
  }

  @Test
  void whateverIsTypedStaysTheMessage(@TempDir Path folder) {
    try (Rig rig = new Rig(folder);
        Conversation conversation = rig.open()) {
      Attachments attachments = Attachments.ofPerson(conversation);
      attachments.addTo(new UserInput("ask ann@example.com for @types/node, \"and @gone.txt\"."));
      assertThat(conversation.takeNotices())
          .containsExactly("There is no file gone.txt to attach.");
      Property.check(
          500,
          random -> {
            String typed = Property.text(random, "@a \"'\\#L1:-(\0\n", 20);
            assertThat(attachments.addTo(new UserInput(typed)).message().text()).isEqualTo(typed);
          });
    }
  }
}
