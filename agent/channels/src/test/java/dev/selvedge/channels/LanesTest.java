package dev.selvedge.channels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.channels.post.Address;
import dev.selvedge.testkit.Servers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class LanesTest {
  @Test
  void aChatWhoseWorkRanOutOfMemoryIsWorkedOnAgain() throws InterruptedException {
    List<Throwable> failures = new CopyOnWriteArrayList<>();
    Lanes lanes =
        new Lanes(
            _ -> {
              throw new OutOfMemoryError();
            },
            failures::add);
    Address chat = new Address("telegram", "7");
    lanes.wake(chat);
    Servers.eventually(failures::size, count -> count == 1);
    lanes.wake(chat);
    Servers.eventually(failures::size, count -> count == 2);
    assertThat(failures).hasOnlyElementsOfType(OutOfMemoryError.class);
  }
}
