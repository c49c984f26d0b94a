package dev.selvedge.skills.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class PathMentionTest {
  private static List<String> in(String file, String text) {
    return PathMention.in(file, text.getBytes(UTF_8)).stream()
        .map(each -> each.base() + " " + each.path())
        .toList();
  }

  @Test
  void pathsAreFoundHoweverTheyAreWritten() {
    assertThat(
            in(
                "SKILL.md",
                "[a](../a%20b.md#top), `${CLAUDE_PLUGIN_ROOT}/s/x.py`, \"$SKILL_DIR\"/y.sh,"
                    + " {baseDir}/z.md. <plugin-root>/p.md https://a.example/b"))
        .containsExactly(
            "HERE ../a b.md", "PLUGIN s/x.py", "SKILL y.sh", "SKILL z.md", "PLUGIN p.md");
    assertThat(
            in(
                "a.py",
                "join(here, '..', '..', 'lib')\n"
                    + "Path(__file__).parents[2] / \"data\" / \"x.csv\"\n"
                    + "here.parent.parent / 'b'"))
        .containsExactly("HERE ../../lib", "HERE ../../data/x.csv", "HERE ../b");
    assertThat(in("a.sh", ". \"$(dirname \"$0\")/../lib/x.sh\""))
        .containsExactly("HERE ../lib/x.sh");
  }

  @Test
  void aClimbingPathIsFoundInAnyText() {
    Property.check(
        500,
        random -> {
          String around = Property.text(random, "ab./${}<>\"'()[] %", 30);
          assertThat(in("SKILL.md", around + " ../x/y.md " + around)).contains("HERE ../x/y.md");
        });
  }
}
