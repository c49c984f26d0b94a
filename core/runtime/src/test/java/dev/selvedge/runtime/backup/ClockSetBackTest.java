package dev.selvedge.runtime.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.dispatch.Quotas;
import dev.selvedge.runtime.dispatch.SharedRateLimiter;
import dev.selvedge.runtime.secrets.ConfirmationCodes;
import dev.selvedge.runtime.secrets.SecretStore;
import dev.selvedge.testkit.ManualClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClockSetBackTest {
  private final ManualClock clock = new ManualClock();
  private final List<Duration> waits = new ArrayList<>();
  private final Progress progress =
      new Progress() {
        @Override
        public void report(String stage, long done, long total) {}

        @Override
        public boolean isCancelled() {
          return false;
        }

        @Override
        public void pause(String stage, Duration length) {
          waits.add(length);
        }
      };

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void noWaitAndNoLifeGrows(Engine engine) {
    try (Core core = Engine.open(engine.home(folder), 2)) {
      SharedRateLimiter rateLimiter = new SharedRateLimiter(core::database, clock);
      Quotas quotas = new Quotas(core::database, core.settings(), clock);
      Setting<Integer> one = new Setting<>("one", Integer.class, 1, "One call");
      ConfirmationCodes codes =
          new ConfirmationCodes(
              core::database,
              new SecretStore(core.home(), core.environment(), core::database),
              clock);
      rateLimiter.await("paced", 5, progress);
      rateLimiter.holdOff("held", Duration.ofMinutes(10));
      quotas.take("ann", one, Duration.ofMinutes(1));
      String code = codes.issue(Caller.owner(), "request");

      clock.advance(Duration.ofHours(-1));

      rateLimiter.await("paced", 5, progress);
      assertThat(waits).containsOnly(Duration.ZERO);
      assertThatThrownBy(() -> rateLimiter.await("held", 0, progress))
          .hasMessageContaining("is 10m");
      assertThat(quotas.tryTake("ann", one, Duration.ofMinutes(1))).isFalse();

      clock.advance(Duration.ofMinutes(11));

      rateLimiter.await("held", 0, progress);
      assertThat(waits).containsOnly(Duration.ZERO);
      assertThat(quotas.tryTake("ann", one, Duration.ofMinutes(1))).isTrue();
      assertThatThrownBy(() -> codes.consume(Caller.owner(), "request", code))
          .hasMessageContaining("minutes old");
    }
  }
}
