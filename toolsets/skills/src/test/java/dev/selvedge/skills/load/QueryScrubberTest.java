package dev.selvedge.skills.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueryScrubberTest {
  private static final List<String> PRIVATE =
      List.of(
          "zq.x+a@corp.example",
          "https://zq.example/a?b=1",
          "www.zq.example",
          "zq.example/wiki",
          "/home/zq/notes.txt",
          "~/zq",
          "./zq/a",
          "C:\\Users\\zq\\a.doc",
          "src/zq/Main.java",
          "zq/report.pdf",
          "password: zq",
          "token=zq-secret",
          "ghp_zq" + "a1".repeat(17),
          "zq0123456789abcdef0123456789",
          "+1 (555) 777-0142",
          "4777 1111 1111 1111",
          "10.777.0.1",
          "777123");

  @Test
  void nothingPrivateSurvivesWhereverItStands() {
    Property.check(
        1_000,
        random -> {
          String query =
              "word ".repeat(random.nextInt(70))
                  + Property.oneOf(random, List.of("", "(", "\""))
                  + Property.oneOf(random, PRIVATE)
                  + Property.oneOf(random, List.of("", ".", ", then", "\nmore"));
          assertThat(QueryScrubber.scrub(query))
              .hasSizeLessThanOrEqualTo(300)
              .doesNotContain("zq", "777");
        });
  }

  @Test
  void theWordsOfATaskAreKept() {
    String task = "Set up CI/CD and A/B tests for Node.js 20.1 with 15,000 visitors by Q3 2026";
    assertThat(QueryScrubber.scrub(task)).isEqualTo(task);
  }
}
