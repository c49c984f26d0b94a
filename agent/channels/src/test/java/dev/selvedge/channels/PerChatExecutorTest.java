package dev.selvedge.channels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.testkit.Servers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class PerChatExecutorTest {
  @Test
  void aChatWhoseWorkRanOutOfMemoryIsWorkedOnAgain() throws InterruptedException {
    List<Throwable> failures = new CopyOnWriteArrayList<>();
    PerChatExecutor executor =
        new PerChatExecutor(
            _ -> {
              throw new OutOfMemoryError();
            },
            failures::add);
    ChatAddress chat = new ChatAddress("telegram", "7");
    executor.wake(chat);
    Servers.eventually(failures::size, count -> count == 1);
    executor.wake(chat);
    Servers.eventually(failures::size, count -> count == 2);
    assertThat(failures).hasOnlyElementsOfType(OutOfMemoryError.class);
  }
}
