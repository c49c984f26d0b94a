package dev.selvedge.cli.homes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.selvedge.api.Environment;
import dev.selvedge.runtime.Version;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The home is mounted read-only, since no file's mode stops root. */
class ReadOnlyHomeTest {
  @TempDir Path user;

  private Run readOnly(ProcessBuilder program) {
    String bwrap = Checkout.program("bwrap").toString();
    String folder = user.toString();
    program
        .command()
        .addAll(0, List.of(bwrap, "--dev-bind", "/", "/", "--ro-bind", folder, folder));
    return Run.of(program, "");
  }

  @Test
  void skillsAreFoundAndLoadedAndAChangeIsRefusedInWords() throws IOException {
    assumeTrue(readOnly(new ProcessBuilder("true")).exit() == 0, "There are no namespaces here");
    Keepsake.unpack(Version.CURRENT, user);
    // Lets this build bring its own skills and tables in, as it would have when it was installed.
    SampleHome.run(Environment.isolatedIn(user), "skills", "list").success();
    Launcher selvedge = new Launcher(user);

    assertThat(readOnly(selvedge.command("skills", "find", SampleHome.TASK)).success())
        .contains("\"skill\":\"knit\"");
    assertThat(readOnly(selvedge.command("skills", "use", "acme/crafts@tidy")).success())
        .contains("Go slowly.")
        .doesNotContain("\"folder\"");
    assertThat(readOnly(selvedge.command("app", "list")).success()).contains("\"name\":\"web\"");
    String study = "{\"document\":{\"where\":{\"all\":[[\"feature.ret_5m\",\"gt\",0]]}}}";
    assertThat(readOnly(selvedge.command("call", "run_scan", study)).success())
        .contains("\"variants_tried\":2", "woolusdt");
    assertThat(readOnly(selvedge.command("api", "find", "list")).success())
        .contains("\"method\":\"GET\"");
    assertThat(readOnly(selvedge.command("serve", "--port", "0")).err()).contains("STORAGE");
    assertThat(readOnly(selvedge.command("key", "create", "ada")).err())
        .contains("STORAGE", "Make its folder writable");
  }

  @Test
  void anEarlierVersionsHomeSaysThatItNeedsUpgrading() throws IOException {
    assumeTrue(readOnly(new ProcessBuilder("true")).exit() == 0, "There are no namespaces here");
    Keepsake.unpack("0.1.0", user);
    assertThat(readOnly(new Launcher(user).command("skills", "list")).err())
        .contains("upgrade the home's tables", "Make its folder writable");
  }
}
