package dev.selvedge.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RequestBodiesTest {
  private static final int LIMIT = 1 << 20;

  private final RequestBodies bodies = new RequestBodies(LIMIT, LIMIT);

  private byte[] readAlone(int size) throws IOException {
    try (RequestBodies.Share share = bodies.share()) {
      return share.read(new ByteArrayInputStream(new byte[size]), -1);
    }
  }

  @Test
  void aBodyThatStallsGivesUpItsRoomToANewOne() throws Exception {
    PipedOutputStream client = new PipedOutputStream();
    PipedInputStream stalled = new PipedInputStream(client, LIMIT);
    client.write(new byte[LIMIT - 1]);
    CompletableFuture<Void> reading =
        CompletableFuture.runAsync(
            () -> {
              try (RequestBodies.Share share = bodies.share()) {
                assertThatThrownBy(() -> share.read(stalled, LIMIT))
                    .isInstanceOf(IOException.class);
              }
            },
            Thread::startVirtualThread);
    Thread.sleep(2_500);
    assertThat(readAlone(LIMIT)).hasSize(LIMIT);
    reading.get(30, TimeUnit.SECONDS);
  }

  @Test
  void aLargeBodyIsShedWhileAnotherIsInHandButASmallOneNever() throws IOException {
    try (RequestBodies.Share first = bodies.share()) {
      first.read(new ByteArrayInputStream(new byte[LIMIT]), LIMIT);
      assertThatThrownBy(() -> readAlone(LIMIT / 2)).hasMessageContaining("too busy");
      assertThat(readAlone(30_000)).hasSize(30_000);
    }
    assertThatThrownBy(() -> readAlone(LIMIT + 1)).hasMessageContaining("at most");
    assertThat(readAlone(LIMIT)).hasSize(LIMIT);
  }
}
