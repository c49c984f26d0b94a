package dev.selvedge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.testkit.Launcher;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentSkillsTest {
  @Test
  void whatIsTypedIntoTheBrowserIsNotKeptAsASearch(@TempDir Path folder) throws Exception {
    Launcher launcher = new Launcher(folder);
    AtomicFile.write(launcher.home().resolve("config.yaml"), "model: {default: ollama/unused}\n");
    try (Tmux ui = new Tmux(folder.resolve("tmux"), launcher::isolate, "agent")) {
      ui.enter("/skills write a good agent skill").await("write-a-skill");
    }
    assertThat(launcher.run("skills", "activity", "-o", "text").success()).contains("0 searched");
  }
}
