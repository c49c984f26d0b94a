package dev.selvedge.apps.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HealthCheckTest {
  @Test
  void aProxyWithNothingBehindItIsNotHealthy() throws Exception {
    try (ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Thread.ofPlatform()
          .start(
              new FutureTask<>(
                  () -> {
                    proxy.accept().close();
                    return null;
                  }));
      HealthCheck check = new HealthCheck();
      check.update("127.0.0.1:" + proxy.getLocalPort(), null, true);
      assertThat(check.answers()).isFalse();
      check.update("127.0.0.1:" + proxy.getLocalPort(), null, true);
      assertThat(check.answers()).as("a server that waits for its request").isTrue();
      assertThat(Ports.isOpenToNetwork(proxy.getLocalPort())).isFalse();
    }
  }
}
