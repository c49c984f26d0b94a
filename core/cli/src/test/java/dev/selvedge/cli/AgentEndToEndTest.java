package dev.selvedge.cli;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.endless;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The real program, with only the model scripted. */
class AgentEndToEndTest {
  private static final String MODEL = "openai/gpt-5";

  @TempDir Path folder;
  private final MockModels models = new MockModels();
  private GitRepository project;

  /** The launcher may have to build first, which no wait below allows for. */
  @BeforeAll
  static void build(@TempDir Path home) {
    new Launcher(home).run("version").success();
  }

  @BeforeEach
  void makeProject() throws IOException {
    project = new GitRepository(folder.resolve("project"));
    project.write("notes.txt", "draft\n");
    project.commit();
  }

  private ProcessBuilder inProject(ProcessBuilder program) {
    new Launcher(folder).isolate(program).environment().putAll(models.variables());
    return program.directory(project.folder().toFile());
  }

  private ProcessBuilder selvedge(String... arguments) {
    return inProject(new Launcher(folder).command(arguments));
  }

  private static JsonNode json(ProcessBuilder program) {
    return Json.parse(Run.of(program, "").success(), "The output");
  }

  @Test
  void itFindsASkillLoadsItEditsAndRunsACommandInAWorktree() throws IOException {
    models.reply(
        calling("find_skill", "{'query':'write a good agent skill'}"),
        calling("use_skill", "{'source':'builtin','skill':'write-a-skill'}"),
        calling("patch", "{'path':'notes.txt','old_string':'draft','new_string':'final'}"),
        calling("terminal", "{'command':'tr a-z A-Z < notes.txt > loud.txt; env'}"),
        saying("All done."));
    // --yes matters only where this machine has no sandbox.
    JsonNode outcome =
        json(selvedge("agent", "-p", "Write a skill", "--model", MODEL, "--worktree", "--yes"));

    assertThat(outcome.path("answer").asString()).isEqualTo("All done.");
    List<String> results =
        models
            .requests()
            .getLast()
            .at("/body/messages")
            .valueStream()
            .filter(message -> message.path("role").asString().equals("tool"))
            .map(message -> message.path("content").asString())
            .toList();
    assertThat(results.get(0)).contains("write-a-skill");
    assertThat(results.get(1)).contains("description").hasSizeGreaterThan(1_500);
    assertThat(results.get(3)).contains("PATH=").doesNotContain("OPENAI");
    assertThat(project.folder().resolve("notes.txt")).hasContent("draft");
    try (Stream<Path> kept = Files.list(project.folder().resolve(".worktrees"))) {
      Path worktree = kept.filter(Files::isDirectory).findFirst().orElseThrow();
      assertThat(worktree.resolve("loud.txt")).hasContent("FINAL");
      assertThat(outcome.path("notices").toString()).contains(worktree.getFileName().toString());
    }
  }

  @Test
  void aKilledConversationGoesOnWithAllThatWasDone() throws Exception {
    models.reply(
        calling("read_file", "{'path':'notes.txt'}"), endless(), saying("As I was saying."));
    Process first = selvedge("agent", "-p", "Read the notes", "--model", MODEL).start();
    try {
      Servers.eventually(() -> models.requests().size(), count -> count == 2);
    } finally {
      first.destroyForcibly().waitFor();
    }
    assertThat(json(selvedge("agent", "--continue", "-p", "Go on")).path("answer").asString())
        .isEqualTo("As I was saying.");
    assertThat(models.lastBody())
        .containsSubsequence("Read the notes", "draft", "Go on")
        .doesNotContain("and so on");
  }

  @Test
  void anEditorOnTheOfficialSdkApprovesRefusesCancelsAndLoads() {
    models.reply(
        calling(
            "terminal", "{'command':'touch allowed'}", "terminal", "{'command':'touch refused'}"),
        saying("One of two."),
        endless());
    JsonNode seen =
        json(
            inProject(
                Node.script(
                    "editor.mjs",
                    Launcher.script().toString(),
                    "acp",
                    "--model",
                    MODEL,
                    "--sandbox",
                    "off")));

    assertThat(seen.at("/agent/protocolVersion").asInt()).isOne();
    assertThat(seen.path("permissions")).hasSize(2);
    assertThat(project.folder().resolve("allowed")).exists();
    assertThat(project.folder().resolve("refused")).doesNotExist();
    assertThat(seen.at("/worked/stopReason").asString()).isEqualTo("end_turn");
    assertThat(seen.at("/cancelled/stopReason").asString()).isEqualTo("cancelled");
    assertThat(seen.at("/listed/sessions")).hasSize(1);
    assertThat(seen.path("closed").asInt()).isEqualTo(-32002);
    assertThat(seen.path("replayed").toString())
        .containsSubsequence("do the work", "tool_call", "One of two.");
  }

  @Test
  void theTerminalUiShowsADiffUndoesItAndSurvivesCtrlC() throws Exception {
    models.reply(
        calling("patch", "{'path':'notes.txt','old_string':'draft','new_string':'final'}"),
        saying("It is **final** now."),
        endless());
    try (Tmux ui = new Tmux(folder.resolve("tmux"), this::inProject, "agent --model " + MODEL)) {
      assertThat(ui.enter("finish the notes").await("of context"))
          .contains("-draft", "+final", "It is final now.", "── " + MODEL);
      assertThat(ui.colored()).contains("\033[32m", "\033[1m");
      ui.enter("/undo");
      Servers.eventually(() -> project.git("status", "--porcelain"), String::isBlank);
      ui.enter("talk").await("and so on");
      ui.send("C-c").await("cancelled");
      ui.awaitPrompt();
      assertThat(ui.send("C-d").await("exit ")).contains("exit 0", "--resume");
    }
  }

  @Test
  void typingAheadAnswersNoApprovalAndStaysTheMessage() throws Exception {
    models.reply(
        calling("terminal", "{'command':'touch first'}").put("latency", 100),
        calling("terminal", "{'command':'touch second'}"),
        saying("Both asked."));
    try (Tmux ui =
        new Tmux(folder.resolve("tmux"), this::inProject, "agent --sandbox off --model " + MODEL)) {
      ui.enter("go").send("yes", "Enter", "wait, do not do ").await("Allow it?");
      ui.send("this", "Enter", "always", "Enter", "Enter").await("› always\nAllow it?");
      ui.send("this", "Enter").await("› this\nAllow it?");
      assertThat(project.folder().resolve("first")).doesNotExist();
      ui.send("Enter").await("touch second");
      ui.await("Allow it?");
      ui.send("and then", "Down", "Enter").await("Both asked.");
      ui.await("─\n› and then");
    }
    assertThat(project.folder().resolve("first")).doesNotExist();
    assertThat(project.folder().resolve("second")).exists();
    assertThat(models.lastBody()).contains("wait, do not do this");
  }

  @Test
  void typingAheadAnswersNoQuestionOfACommand() throws Exception {
    try (Tmux ui = new Tmux(folder.resolve("tmux"), this::inProject, "setup cursor")) {
      assertThat(ui.send("y", "Enter", "y").await("[y/N]")).contains("not taken as its answer");
      assertThat(ui.send("Enter").await("exit ")).contains("exit 5");
    }
    assertThat(folder.resolve(".cursor")).doesNotExist();
  }

  @Test
  void aPluginOfOverHalfTheHeapIsInstalledOverItself() throws IOException {
    Path plugin = Files.createDirectory(folder.resolve("atlas"));
    Files.writeString(
        plugin.resolve("SKILL.md"), "---\nname: atlas\ndescription: Maps.\n---\nUse the maps.");
    for (int i = 0; i < 280; i++) {
      Files.write(plugin.resolve(i + ".bin"), new byte[256 << 10]);
    }
    ProcessBuilder install = selvedge("plugins", "install", plugin.toString());
    install.environment().merge("SELVEDGE_JAVA_OPTS", " -Xmx128m", String::concat);
    json(install);
    assertThat(json(install).path("state").asString()).isEqualTo("available");
  }

  @Test
  void aChatsCommandsCannotSeeAnotherChatsFolder() throws Exception {
    Path other = Files.createDirectories(folder.resolve("selvedge-chats/api-other"));
    Files.writeString(other.resolve("diary"), "the other chat's words");
    String key =
        json(selvedge("key", "create", "bot", "--role", "operator")).path("key").asString();
    models.reply(
        calling("terminal", "{'command':'echo mine > own; cat own ../*/diary'}"),
        saying("Looked."));
    String port = String.valueOf(Servers.freePort());
    ProcessBuilder command =
        selvedge("channels", "--port", port, "--model", MODEL)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command.environment().put("SELVEDGE_CHANNELS_API", "true");
    Process channels = command.start();
    try {
      assertThat(channels.inputReader().readLine()).isNotNull();
      String answer =
          Http.to("http://127.0.0.1:" + port)
              .as(key)
              .post(
                  "/v1/chat/completions",
                  "{\"messages\":[{\"role\":\"user\",\"content\":\"look\"}]}")
              .at("/choices/0/message/content");
      // Without a sandbox the chat is asked first, and nothing runs.
      if (!answer.endsWith("Reply yes or no.")) {
        assertThat(answer).isEqualTo("Looked.");
        assertThat(models.lastBody()).contains("mine\\n", "No such file");
      }
      assertThat(models.lastBody()).doesNotContain("the other chat's words");
    } finally {
      channels.destroy();
      channels.waitFor();
    }
  }
}
