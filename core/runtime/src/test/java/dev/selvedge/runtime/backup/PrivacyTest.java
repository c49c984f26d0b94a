package dev.selvedge.runtime.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.events.Event;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivacyTest {
  @TempDir Path folder;

  @Test
  void aFolderThatWasOpenToOthersIsClosedUnlessItIsShared() throws Exception {
    for (int mode : List.of(0755, 01777)) {
      Path home = Files.createDirectory(folder.resolve("home" + mode));
      Files.setAttribute(home, "unix:mode", mode);
      try (Core core =
          Engine.open(Environment.isolatedIn(folder).with("SELVEDGE_HOME", home.toString()), 2)) {
        core.secrets().put("token", "value");
        assertThat(modeOf(home)).isEqualTo(mode == 0755 ? 0700 : mode);
        if (mode != 0755) {
          for (String name : home.toFile().list((_, name) -> !name.endsWith(".lock"))) {
            assertThat(modeOf(home.resolve(name))).as(name).isEqualTo(0600);
          }
        }
      }
    }
  }

  @Test
  void forgottenRecordsAndRemovedSecretsLeaveNoTraceInTheFiles() throws Exception {
    Environment home = Environment.isolatedIn(folder);
    try (Core core = Engine.open(home, 2);
        Core another = Engine.open(home, 2)) {
      another.database().number("SELECT 1");
      for (int i = 0; i < 400; i++) {
        String caller = i % 2 == 0 ? Caller.owner().id() : "bo";
        core.events()
            .append(
                new Event(
                    Instant.EPOCH,
                    "r",
                    caller,
                    Surface.CLI,
                    "find",
                    "ok",
                    1,
                    (i % 2 == 0 ? "my-illness" : "kept") + "x".repeat(i)));
      }
      List<String> sealed = new ArrayList<>();
      for (String value : List.of("first", "second")) {
        call(core, "set_secret", Map.of("name", "token", "value", value));
        sealed.addAll(core.database().list("SELECT sealed FROM secret", row -> row.text("sealed")));
      }
      assertThat(bytesIn(core))
          .contains("my-illness", sealed.getLast())
          .doesNotContain(sealed.getFirst());

      call(core, "delete_secret", Map.of("name", "token"));
      assertThat(bytesIn(core)).doesNotContain(sealed.getLast());
      call(core, "forget", Map.of());
      assertThat(bytesIn(core)).contains("kept").doesNotContain("my-illness");
    }
  }

  private static void call(Core core, String tool, Map<String, ?> input) {
    core.dispatcher().call(Caller.owner(), tool, Json.tree(input)).orThrow();
  }

  /** Read by another program, since closing the file here would drop SQLite's locks on it. */
  private static String bytesIn(Core core) {
    return Run.of(
            new ProcessBuilder("sh", "-c", "cat selvedge.db*")
                .directory(core.home().folder().toFile()),
            "")
        .success();
  }

  private static int modeOf(Path path) throws IOException {
    return (Integer) Files.getAttribute(path, "unix:mode") & 07777;
  }
}
