package dev.selvedge.cli;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.MockModels;
import dev.selvedge.testkit.PackageRegistry;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A day's work in a real terminal, with only the model scripted. */
class AgentDailyUseTest {
  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

  @TempDir Path folder;
  private final MockModels models = new MockModels();
  private final Map<String, String> variables = new HashMap<>();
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
    project.write(".gitignore", "node_modules\n");
    project.commit();
  }

  private ProcessBuilder inProject(ProcessBuilder program) {
    new Launcher(folder).isolate(program).environment().putAll(models.variables());
    program.environment().putAll(variables);
    program.environment().merge("PATH", folder + "/bin", (usual, own) -> own + ":" + usual);
    return program.directory(project.folder().toFile());
  }

  private Tmux start() {
    return new Tmux(folder.resolve("tmux"), this::inProject, "agent --model openai/scripted");
  }

  private void needSandbox() {
    Checkout.need(
        Run.of(inProject(new Launcher(folder).command("doctor")), "")
            .out()
            .contains("bubblewrap confines"),
        "bubblewrap cannot work here");
  }

  private static ObjectNode running(String command, boolean background) {
    ObjectNode reply = calling("terminal", "");
    reply
        .at("/response/toolCalls/0")
        .asObject()
        .put(
            "arguments",
            Json.object().put("command", command).put("background", background).toString());
    return reply;
  }

  @Test
  void itInstallsServesTestsEditsAndCommitsWithoutLeavingTheSandbox() throws Exception {
    needSandbox();
    int port = Servers.freePort();
    try (PackageRegistry registry = new PackageRegistry()) {
      registry.putNpmPackage(
          "127.0.0.1", "greet", "module.exports = name => 'Hello ' + name", folder.resolve("pack"));
      project.write(
          ".npmrc",
          "registry=http://127.0.0.1:"
              + registry.port()
              + "/\naudit=false\nupdate-notifier=false\n");
      project.write("package.json", "{\"scripts\": {\"dev\": \"node server.js\"}}");
      project.write(
          "server.js",
          "require('http').createServer((_, reply) =>"
              + " reply.end(require('greet')(require('fs').readFileSync('notes.txt')))).listen("
              + port
              + ")");
      project.git("config", "user.name", "Ann");
      project.git("config", "user.email", "ann@example.com");
      String test =
          "page=$(curl -s --retry 30 --retry-connrefused --retry-delay 1 localhost:"
              + port
              + "); [ \"$page\" = 'Hello final' ] || { echo \"FAIL: got $page\"; seq 20; exit 1; }";
      models.reply(
          running("npm install greet", false),
          running("npm run dev", true),
          running(test, false),
          calling("patch", "{'path':'notes.txt','old_string':'draft','new_string':'final'}"),
          running(test, false),
          running("git checkout -qb greeting && git add -A && git commit -qm Greet", false),
          saying("Committed."));
      try (Tmux ui = start()) {
        assertThat(ui.enter("greet people").await("Allow it?"))
            .contains("localhost:" + registry.port());
        assertThat(ui.send("yes", "Enter").await("Committed."))
            .contains("FAIL: got Hello draft", "+final")
            .containsOnlyOnce("✗")
            .doesNotContain("Run this command");
      }
    }
    assertThat(project.git("show", "--stat", "--format=%s%d"))
        .contains("Greet", "greeting", "package-lock.json", "notes.txt");
  }

  @Test
  void aPlanIsApprovedAndEachEditReviewedOrDeclinedWithAReason() throws Exception {
    String edit = "{'path':'notes.txt','old_string':'draft','new_string':'%s'}";
    models.reply(
        calling("patch", edit.formatted("early")),
        saying("I would change it."),
        saying("I would change it gently."),
        calling("patch", edit.formatted("wrong")),
        calling("delegate_task", "{'goal':'Finish it'}"),
        calling("patch", edit.formatted("final")),
        saying("Edited."),
        saying("All done."));
    try (Tmux ui = start()) {
      ui.awaitPrompt();
      ui.send("BTab", "BTab").await("plan ›");
      ui.enter("finish the notes").await("Carry out this plan?");
      assertThat(models.lastBody()).contains("Plan mode is on", "In plan mode nothing is changed");
      ui.send("gently", "Enter").await("gently.\n\nCarry out this plan?");
      assertThat(ui.send("review", "Enter").await("Allow it?")).contains("-draft\n+wrong");
      ui.send("explain", "Enter").await("Why not");
      ui.send("say final", "Enter").await("+final\nAllow it?");
      assertThat(project.folder().resolve("notes.txt")).hasContent("draft");
      assertThat(ui.send("yes", "Enter").await("All done."))
          .containsPattern("✓ patch notes.txt(.|\n)*  \\+final");
      assertThat(models.lastBody())
          .contains("I declined that: say final")
          .doesNotContain("Plan mode is on");
      ui.enter("/diff").await("diff --git a/notes.txt");
    }
  }

  @Test
  void filesImagesCommandsAndSkillsGoWithAMessage() throws Exception {
    project.write("shot one.png", Base64.getDecoder().decode(PIXEL));
    project.write(
        ".claude/commands/team/review.md",
        "\ufeff---\r\n"
            + "description: Review it\r\n"
            + "argument-hint: [a] [b]\r\n"
            + "---\r\n"
            + "Review $ARGUMENTS in @notes.txt, not @~/private.txt.\r\n");
    Files.writeString(folder.resolve("private.txt"), "for my eyes");
    Path paste =
        Files.writeString(
            Files.createDirectory(folder.resolve("bin")).resolve("wl-paste"),
            "#!/bin/sh\nexec /bin/cat '" + project.folder() + "/shot one.png'\n");
    assertThat(paste.toFile().setExecutable(true)).isTrue();
    models.reply(
        saying("Reviewed."),
        calling("read_file", "{'path':'shot one.png'}"),
        saying("```python\nreturn 1\n```\nSeen."),
        saying("Followed."));
    try (Tmux ui = start()) {
      assertThat(ui.enter("/team:review the wording").await("Reviewed.")).contains("Not attached");
      assertThat(models.lastBody())
          .contains("Review the wording in", "1\\tdraft")
          .doesNotContain("for my eyes", "argument-hint");

      ui.enter("!echo $((6 * 7))").await("\n42\n");
      ui.awaitPrompt();
      ui.send("see @~/private.txt, @\"shot one.png\" and ", "C-v").await("[Image 1]");
      ui.send("Enter").await("Seen.");
      assertThat(ui.colored()).contains("\033[35mreturn");
      assertThat(models.lastBody()).contains("for my eyes", "\\n42\\n");
      assertThat(models.requests().getLast().at("/body/messages").findValuesAsString("url"))
          .hasSize(3)
          .containsOnly("data:image/png;base64," + PIXEL);

      ui.enter("/write-a").await("There is no command or skill");
      ui.enter("/write-a-skill about looms").await("Followed.");
      assertThat(
              models
                  .requests()
                  .getLast()
                  .at("/body/messages")
                  .valueStream()
                  .toList()
                  .getLast()
                  .toString())
          .contains("for this: about looms", "SKILL.md");
    }
  }

  @Test
  void stoppingKeepsTheOutputTheReplyAndTheQueuedMessage() throws Exception {
    needSandbox();
    models.reply(
        running("echo step $((1 + 1)); sleep 600", false),
        MockModels.endless(),
        saying("Going on."));
    try (Tmux ui = start()) {
      ui.enter("build").await("  step 2");
      ui.send("C-c").await("cancelled");
      ui.enter("talk").await("and so on");
      ui.send("be brief", "Enter", "Escape").await("─\n› be brief");
      ui.send("Enter").await("Going on.");
      assertThat(models.lastBody())
          .containsSubsequence(
              "output so far:\\nstep 2", "and so on", "was interrupted", "\"be brief");
    }
  }

  @Test
  void alwaysCoversCommandsWithTheSameStart() throws Exception {
    variables.put("SELVEDGE_TERMINAL_SANDBOX", "off");
    models.reply(
        running("git tag one", false),
        running("git tag two", false),
        running("git tag three; touch more", false),
        saying("Tagged."));
    try (Tmux ui = start()) {
      assertThat(ui.enter("tag").await("Allow it?")).contains("commands that start with `git tag`");
      ui.send("always", "Enter").await("touch more\nAllow it?");
      ui.send("no", "Enter").await("Tagged.");
    }
    assertThat(project.git("tag").lines()).containsExactly("one", "two");
  }

  @Test
  void browsersFillTheScreenListRemoteSkillsAndDiagnoseAServer() throws Exception {
    models.serve(
        "/api/search",
        "{'skills':[{'source':'weavers/skills','skillId':'warp-a-loom','name':'warp-a-loom','installs':12}]}");
    variables.put("SELVEDGE_SKILLS_DIRECTORY_URL", models.variables().get("ANTHROPIC_BASE_URL"));
    variables.put(
        "SELVEDGE_MCP_SERVERS",
        "{notes: {command: no-such-program, env: {A: '${FIRST_MISSING}', B:"
            + " '${SECOND_MISSING}'}}}");
    try (Tmux ui = start()) {
      assertThat(ui.enter("/skills discover looms").await("warp-a-loom"))
          .contains("weavers/skills", "/help");
      Servers.eventually(
          ui.send("C-f")::colored,
          screen -> screen.contains("warp-a-loom") && !screen.contains("/help"));
      ui.send("Escape").await("/help");
      ui.enter("/mcp").await("notes");
      assertThat(ui.send("G").await("handshake: not tried"))
          .contains("FIRST_MISSING", "SECOND_MISSING");
    }
  }

  @Test
  void whatIsTypedWhileItLoadsOrWorksArrivesWhole() throws InterruptedException {
    models.reply(
        MockModels.endless(), running("sleep 2", false), saying("First."), saying("Second."));
    try (Tmux tmux = start()) {
      tmux.await("›");
      tmux.send("typed at once", "Enter").await("and so on");
      assertThat(models.lastBody()).contains("\"typed at once");
      tmux.send("half a thought", "Escape").await("cancelled");
      tmux.await("─\n› half a thought");
      assertThat(tmux.send("C-c").await("thought\n›")).doesNotContain("Ctrl-C again");
      tmux.send("C-c").await("quits.\n›");
      tmux.send("go", "Enter").await("Ctrl-C stops");
      tmux.paste("def f():\n\treturn 1\n\nf()").send("M-Enter", "why?", "Enter", "/diff", "Enter");
      tmux.await("Nothing has changed");
      assertThat(models.lastBody())
          .contains("def f():\\n\\treturn 1\\n\\nf()\\nwhy?")
          .doesNotContain("/diff", "half a");
    }
  }
}
