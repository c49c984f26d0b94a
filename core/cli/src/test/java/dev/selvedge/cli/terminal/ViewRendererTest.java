package dev.selvedge.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ViewRendererTest {
  @Test
  void noTextEscapesItsLineOrItsWidth() {
    Property.check(
        500,
        random -> {
          int columns = 40 + random.nextInt(40);
          View view =
              new View()
                  .table(
                      List.of("A", "B"),
                      List.of(1, 2),
                      _ ->
                          List.of(
                              Tone.PLAIN.of(Property.awkwardText(random, 8)),
                              Tone.PLAIN.of(Property.awkwardText(random, 200))));
          assertThat(new ViewRenderer(columns, false).render(view).lines())
              .hasSize(3)
              .allSatisfy(
                  line -> {
                    assertThat(ViewRenderer.width(line)).isLessThanOrEqualTo(columns);
                    assertThat(line).doesNotContain("\033");
                  });
        });
  }

  @Test
  void aLineWrapsUnderItsIndentButACommandStaysWhole() {
    View view =
        new View()
            .indented(2, Tone.PLAIN.of("one two three "), Tone.CODE.of("selvedge skills list"));
    assertThat(new ViewRenderer(12, false).render(view))
        .isEqualTo("  one two\n  three \n  selvedge skills list\n");
  }

  @Test
  void progressShowsTheTimeLeftAndThenClearsItself() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ManualClock clock = new ManualClock();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            System.err,
            new PrintStream(err, true, UTF_8),
            Set.of(),
            80,
            false);
    try (ProgressBar bar = new ProgressBar(terminal, clock, ProgressBar.Style.BAR)) {
      bar.report("Embedding", 0, 1_000);
      clock.advance(Duration.ofSeconds(30));
      bar.report("Embedding", 250, 1_000);
    }
    assertThat(err.toString(UTF_8))
        .contains("Embedding █████░", "250/1,000, 1m 30s left")
        .endsWith("\r\033[K");
  }
}
