package dev.selvedge.skills.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StreakTest {
  @Test
  void agreesWithCountingBackFromEachDay() {
    Property.check(
        300,
        random -> {
          List<Long> days =
              LongStream.rangeClosed(80, 100).filter(_ -> random.nextInt(3) > 0).boxed().toList();
          assertThat(Streak.of(days, 100))
              .isEqualTo(
                  new Streak(
                      run(days, days.contains(100L) ? 100 : 99),
                      days.stream().mapToInt(day -> run(days, day)).max().orElse(0)));
        });
  }

  private static int run(List<Long> days, long last) {
    return days.contains(last) ? 1 + run(days, last - 1) : 0;
  }
}
