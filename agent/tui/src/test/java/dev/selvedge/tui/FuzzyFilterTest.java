package dev.selvedge.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FuzzyFilterTest {
  private static List<String> narrow(List<String> names, String typed) {
    return FuzzyFilter.of(names, name -> name, _ -> "", typed);
  }

  @Test
  void wholeWordsComeBeforeLooseLetters() {
    List<String> names = List.of("my-github", "GitHub", "get-the-hub");
    assertThat(narrow(names, "git")).containsExactly("GitHub", "my-github");
    assertThat(narrow(names, "gthb")).containsExactlyElementsOf(names);
    assertThat(narrow(names, "bhtg")).isEmpty();
  }

  @Test
  void typingANameInFullAlwaysKeepsIt() {
    Property.check(
        300,
        random -> {
          List<String> names =
              Stream.generate(() -> Property.text(random, "abAB -é1", 8)).limit(6).toList();
          String wanted = Property.oneOf(random, names);
          assertThat(narrow(names, wanted)).contains(wanted).isSubsetOf(names);
        });
  }
}
