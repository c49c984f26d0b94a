package dev.selvedge.io.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.io.process.Subprocess;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class JsonRpcProcessTest {
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> tooLong = new CompletableFuture<>();

  private JsonRpcProcess start(String script) throws IOException {
    JsonRpcProcess child = new JsonRpcProcess(Subprocess.of("/bin/sh", "-c", script));
    child.listen(
        100,
        new JsonRpcProcess.Listener() {
          @Override
          public void line(String line) {
            lines.add(line);
          }

          @Override
          public void ended(boolean overLimit) {
            tooLong.complete(overLimit);
          }
        });
    return child;
  }

  @Test
  void itsLastAnswerAndItsWholeErrorLinesOutliveIt() throws Exception {
    try (JsonRpcProcess child =
        start(
            "read -r m; printf '\\r"
                + "\\n"
                + "%s' \"$m\"; printf '%05000d\\n"
                + "broken\\n"
                + "  at x\\n"
                + "' 0 >&2; exit 3")) {
      child.send("{\"a\":\"翻\"}");
      assertThat(tooLong.get(30, TimeUnit.SECONDS)).isFalse();
      assertThat(lines).containsExactly("{\"a\":\"翻\"}");
      assertThat(child.howItEnded()).isEqualTo("exited with code 3");
      assertThat(child.lastLines()).containsExactly("broken");
    }
  }

  @Test
  void anOverlongLineIsReportedBeforeItEndsAndClosingEndsTheChild() throws Exception {
    JsonRpcProcess child = start("printf '%0100d\\n%0101d' 0 0; read -r m");
    try (child) {
      assertThat(tooLong.get(30, TimeUnit.SECONDS)).isTrue();
      assertThat(lines).containsExactly("0".repeat(100));
    }
    assertThat(child.isAlive()).isFalse();
  }
}
