package dev.selvedge.io.retry;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RetryTest {
  private static final Retry RETRY = new Retry(4, ofSeconds(1), ofSeconds(3));

  private final List<Duration> waits = new ArrayList<>();

  @Test
  void waitsDoubleUpToTheLimitAndTheLastResultIsReturned() {
    int last =
        RETRY.run(
            waits::add,
            attempt -> {
              assertThat(attempt.retry(Optional.empty()).isPresent())
                  .isEqualTo(attempt.number() < 4);
              return attempt.number();
            });

    assertThat(last).isEqualTo(4);
    assertThat(waits)
        .satisfiesExactly(
            wait -> assertThat(wait).isBetween(ofSeconds(1), ofMillis(1_500)),
            wait -> assertThat(wait).isBetween(ofSeconds(2), ofSeconds(3)),
            wait -> assertThat(wait).isBetween(ofSeconds(3), ofSeconds(4)));
    assertThat(RETRY.backoff(Integer.MAX_VALUE)).isEqualTo(ofSeconds(3));
  }

  @Test
  void theServersWaitIsKeptUnlessItIsTooLong() {
    assertThatThrownBy(
            () ->
                RETRY.run(
                    waits::add,
                    attempt -> {
                      attempt.retry(Optional.of(ofSeconds(2 + attempt.number())));
                      throw ToolError.conflict("attempt " + attempt.number());
                    }))
        .isInstanceOf(ToolError.class)
        .hasMessage("attempt 2");

    assertThat(waits)
        .satisfiesExactly(wait -> assertThat(wait).isBetween(ofSeconds(3), ofMillis(3_500)));
  }

  @Test
  void aFailureIsFinalUnlessTheWorkAsksAgain() {
    assertThatThrownBy(
            () ->
                RETRY.run(
                    waits::add,
                    attempt -> {
                      throw ToolError.conflict("attempt " + attempt.number());
                    }))
        .hasMessage("attempt 1");
    assertThat(waits).isEmpty();
  }

  @Test
  void aCancelledWaitEndsTheWork() {
    List<Integer> attempts = new ArrayList<>();
    ToolError cancelled = ToolError.conflict("cancelled");

    assertThatThrownBy(
            () ->
                RETRY.run(
                    _ -> {
                      throw cancelled;
                    },
                    attempt -> {
                      attempts.add(attempt.number());
                      return attempt.retry(Optional.empty());
                    }))
        .isSameAs(cancelled);
    assertThat(attempts).containsExactly(1);
  }

  @Test
  void anInterruptOutlastsTheWork() {
    assertThatThrownBy(
            () ->
                RETRY.run(
                    waits::add,
                    _ -> {
                      throw ToolError.interrupted(new InterruptedException());
                    }))
        .isInstanceOf(ToolError.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}
