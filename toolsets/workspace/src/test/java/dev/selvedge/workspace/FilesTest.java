package dev.selvedge.workspace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.GitRepository;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilesTest extends AtDesk {
  private static final String KEY = "ghp_" + "a1B2".repeat(9);

  @Test
  void aLongFileIsReadInParts() throws IOException {
    desk.write(
        "long.txt",
        IntStream.rangeClosed(1, 2_500).mapToObj(n -> "line " + n + "\r\n").collect(joining()));
    assertThat(desk.text("read_file", "path", "long.txt"))
        .startsWith("1\tline 1\n")
        .endsWith("1500\tline 1500\n[2,500 lines in all. Read on with offset 1501.]");
    assertThat(desk.text("read_file", "path", "long.txt", "offset", 2_500))
        .isEqualTo("2500\tline 2500\n");
    assertThat(desk.text("read_file", "path", ".")).isEqualTo("long.txt\n");
    assertThat(desk.refusal("read_file", "path", "lnog.txt")).contains("long.txt");
    desk.write("wide.txt", "x".repeat(90_000));
    assertThat(desk.text("read_file", "path", "wide.txt"))
        .contains("90,000 characters")
        .hasSizeLessThan(2_200);
    desk.write("image.png", "\0\1\2");
    assertThat(desk.refusal("read_file", "path", "image.png")).contains("not text");
  }

  @Test
  void fileToolsStayInTheWorkspace() throws IOException {
    Path outside = desk.write("../outside.txt", "private");
    Files.createSymbolicLink(desk.project.resolve("link"), outside);
    Files.createSymbolicLink(desk.project.resolve("up"), desk.home);
    Files.createSymbolicLink(desk.project.resolve("dangling"), desk.home.resolve("new.txt"));
    for (String path :
        List.of(
            "../outside.txt",
            outside.toString(),
            "~/outside.txt",
            "link",
            "up/outside.txt",
            "up/a/b",
            "dangling")) {
      assertThat(desk.refusal("read_file", "path", path)).contains("outside the workspace");
      assertThat(desk.refusal("write_file", "path", path, "content", "x"))
          .contains("outside the workspace");
    }
    assertThat(desk.text("search_files", "pattern", "private")).isEqualTo("Nothing matches.");
    assertThat(desk.refusal("write_file", "path", "sub/.GIT/hooks/pre-commit", "content", "x"))
        .contains("belongs to git");
    Files.createSymbolicLink(desk.project.resolve("loop"), desk.project.resolve("loop"));
    desk.refusal("write_file", "path", "loop/x", "content", "x");
    desk.set("SELVEDGE_TOOLS_FILE_ALLOWED_ROOTS", "~");
    assertThat(desk.text("read_file", "path", "link")).contains("private");
  }

  @Test
  void keysAndTheHomeAreHiddenButLoadedSkillsAreNot() throws IOException {
    desk.write("../.ssh/id", "needle");
    desk.write("../.selvedge/skills/cache/crawl-1/x", "needle");
    Path skill =
        desk.write("../.selvedge/skills/cache/" + "a".repeat(16) + "/notes.md", "of a skill");
    desk.owner("open_workspace", "root", "~");
    for (String path :
        List.of(
            ".ssh/id",
            ".selvedge/selvedge.db",
            ".selvedge/skills/cache/crawl-1/x",
            ".selvedge/skills/cache")) {
      assertThat(desk.refusal("read_file", "path", path)).contains("hidden");
    }
    assertThat(desk.text("search_files", "pattern", "needle")).isEqualTo("Nothing matches.");
    assertThat(desk.text("read_file", "path", skill.toString())).contains("of a skill");
    desk.refusal("write_file", "path", skill.toString(), "content", "x");
    desk.refusal("write_file", "path", ".selvedge/config.yaml", "content", "x");
  }

  @Test
  void anEditGivesADiffAndKeepsHowTheFileWasSaved() throws IOException {
    Path file = desk.project.resolve("a.sh");
    for (String charset : List.of("UTF-8", "UTF-16LE")) {
      Files.write(file, "\ufeffcafé  \r\nsay “hi”\r\nend".getBytes(Charset.forName(charset)));
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-x---"));
      Result edit =
          desk.model(
                  "patch",
                  "path",
                  "a.sh",
                  "old_string",
                  "café\nsay \"hi\"",
                  "new_string",
                  "thé\nbye")
              .orThrow();
      assertThat(edit.text()).isEqualTo("a.sh updated (+2 -2)");
      assertThat(edit.structured().path("diff").asString())
          .isEqualTo(
              "--- a/a.sh\n"
                  + "+++ b/a.sh\n"
                  + "@@ -1,3 +1,3 @@\n"
                  + "-café  \n"
                  + "-say “hi”\n"
                  + "+thé\n"
                  + "+bye\n"
                  + " end\n"
                  + "\\ No newline at end of file\n");
      assertThat(file)
          .hasBinaryContent("\ufeffthé\r\nbye\r\nend".getBytes(Charset.forName(charset)))
          .isExecutable();
    }
  }

  @Test
  void aFileWhoseEncodingWouldBeAGuessIsLeftUntouched() throws IOException {
    for (String charset : List.of("windows-1252", "GBK")) {
      byte[] bytes = "café\nsay “hi”\nend".getBytes(Charset.forName(charset));
      Path file = Files.write(desk.project.resolve("a.txt"), bytes);
      assertThat(desk.refusal("patch", "path", "a.txt", "old_string", "end", "new_string", "é"))
          .contains("is not clean UTF-8 text");
      assertThat(file).hasBinaryContent(bytes);
    }
  }

  @Test
  void noMatchSeveralMatchesAndNoChangeAreToldApart() throws IOException {
    Path file = desk.write("a.txt", "one\ntwo\none\n");
    assertThat(desk.refusal("patch", "path", "a.txt", "old_string", "six", "new_string", "x"))
        .contains("is not in a.txt");
    assertThat(desk.refusal("patch", "path", "a.txt", "old_string", "one", "new_string", "x"))
        .contains("lines 1, 3");
    assertThat(desk.refusal("patch", "path", "a.txt", "old_string", "two", "new_string", "two"))
        .contains("change nothing");
    desk.text(
        "patch", "path", "a.txt", "old_string", "one", "new_string", "$1\\", "replace_all", true);
    assertThat(file).hasContent("$1\\\ntwo\n$1\\\n");
  }

  @Test
  void aPatchIsAppliedWholeOrNotAtAll() throws IOException {
    Path app = desk.write("app.py", "def a():\n  return 1\n\ndef b():\n  return 1\n");
    Path old = desk.write("old.txt", "x\n");
    String patch =
        """
        *** Begin Patch
        *** Add File: docs/new.md
        +hello
        *** Delete File: old.txt
        *** Update File: app.py
        *** Move to: main.py
        @@ def b():
        -  return 1
        +  return 2
        *** End Patch
        """;
    assertThat(desk.refusal("apply_patch", "patch", patch.replace(" def b():", "")))
        .contains("fits at lines 2, 5");
    assertThat(desk.refusal("apply_patch", "patch", patch.replace("*** End Patch\n", "")))
        .contains("cut short");
    assertThat(desk.project.toFile().list()).containsExactlyInAnyOrder("app.py", "old.txt");
    assertThat(desk.text("apply_patch", "patch", "```\r\n" + patch.replace("\n", "\r\n") + "```"))
        .contains("docs/new.md created (+1 -0)", "old.txt deleted", "main.py created");
    assertThat(desk.project.resolve("main.py"))
        .hasContent("def a():\n  return 1\n\ndef b():\n  return 2\n");
    desk.owner("undo_edits");
    assertThat(app).hasContent("def a():\n  return 1\n\ndef b():\n  return 1\n");
    assertThat(old).exists();
    assertThat(desk.project.resolve("main.py")).doesNotExist();
  }

  @Test
  void credentialsAreMaskedAndSurviveEveryKindOfEdit() throws IOException {
    String pem = "-----BEGIN PRIVATE KEY-----\nMIIEsecretbody\n-----END PRIVATE KEY-----\n";
    String original = "A=1\nTOKEN=" + KEY + "\nURL=https://me:" + KEY + "@host/\n" + pem + "Z=1\n";
    Path env = desk.write(".env", original);
    String shown = desk.text("read_file", "path", ".env");
    assertThat(
            shown
                + desk.text("read_file", "path", ".env", "offset", 5)
                + desk.text("search_files", "pattern", "."))
        .doesNotContain(KEY, "secretbody")
        .contains("7\tZ=1");
    assertThat(desk.text("search_files", "pattern", "ghp_a1")).isEqualTo("Nothing matches.");
    desk.restart();
    desk.text("read_file", "path", ".env");
    String copied = shown.replaceAll("(?m)^\\d+\t", "");
    assertThat(
            desk.model("write_file", "path", ".env", "content", copied.replace("A=1", "A=2"))
                .orThrow()
                .structured()
                .toString())
        .doesNotContain(KEY);
    String line = copied.lines().toList().get(1);
    desk.text("patch", "path", ".env", "old_string", line, "new_string", "GH_" + line);
    desk.text(
        "apply_patch",
        "patch",
        "*** Begin Patch\n*** Update File: .env\n-GH_"
            + line
            + "\n+MY_"
            + line
            + "\n*** End Patch");
    assertThat(desk.refusal("write_file", "path", ".env", "content", "TOKEN=[redacted]\n"))
        .contains("real value");
    assertThat(desk.refusal("write_file", "path", "copy", "content", copied))
        .contains("real value");
    assertThat(env).hasContent(original.replace("A=1", "A=2").replace("TOKEN=", "MY_TOKEN="));
    desk.write("a.py", "Client(api_key=os.environ['K'], password='hunter')\n");
    assertThat(desk.text("read_file", "path", "a.py"))
        .contains("api_key=os.environ['K']")
        .doesNotContain("hunter");
  }

  @Test
  void parallelEditsOfOneFileAllLand() throws IOException {
    Path file =
        desk.write(
            "a.txt", IntStream.range(0, 8).mapToObj(n -> "<" + n + ">\n").collect(joining()));
    List<Future<String>> edits;
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      edits =
          IntStream.range(0, 8)
              .mapToObj(
                  n ->
                      threads.submit(
                          () ->
                              desk.text(
                                  "patch",
                                  "path",
                                  "a.txt",
                                  "old_string",
                                  "<" + n + ">",
                                  "new_string",
                                  "done")))
              .toList();
    }
    assertThat(edits).allMatch(edit -> edit.state() == Future.State.SUCCESS);
    assertThat(file).hasContent("done\n".repeat(8));
  }

  @Test
  void undoGoesBackTurnByTurnAfterARestartAndSparesLaterWork() throws IOException {
    Path file = desk.write("a.txt", "0");
    desk.text("read_file", "path", "a.txt");
    desk.owner("begin_turn");
    desk.text("write_file", "path", "a.txt", "content", "1");
    desk.owner("begin_turn");
    desk.text("write_file", "path", "a.txt", "content", "2");
    desk.connection = "talk/1";
    desk.text("read_file", "path", "a.txt");
    desk.owner("begin_turn");
    desk.text("write_file", "path", "a.txt", "content", "3");
    desk.text("write_file", "path", "b.txt", "content", "new");
    desk.connection = "talk";
    desk.owner("begin_turn");
    desk.restart();
    desk.write("a.txt", "the user's");
    assertThatThrownBy(() -> desk.owner("undo_edits"))
        .hasMessageContaining("later changes to a.txt");
    assertThat(desk.project.resolve("b.txt")).exists();
    desk.write("a.txt", "3");
    assertThat(desk.owner("undo_edits").path("turn").asInt()).isEqualTo(2);
    assertThat(file).hasContent("1");
    assertThat(desk.project.resolve("b.txt")).doesNotExist();
    desk.owner("undo_edits", "turn", 1);
    assertThat(file).hasContent("0");
    assertThatThrownBy(() -> desk.owner("undo_edits")).hasMessageContaining("no edits");
    desk.text("read_file", "path", "a.txt");
    desk.text("write_file", "path", "a.txt", "content", "4");
    desk.write("a.txt", "the user's, between two edits");
    desk.text("patch", "path", "a.txt", "old_string", "two", "new_string", "2");
    assertThatThrownBy(() -> desk.owner("undo_edits")).hasMessageContaining("later changes");
  }

  @Test
  void searchFollowsGitignoreAndTakesGlobs() throws IOException {
    new GitRepository(desk.project).write(".gitignore", "build/\n");
    desk.write("build/out.py", "call(1)\n");
    desk.write("src/a.py", "before\ncall(2)\n");
    desk.write("b.txt", "CALL(3)\n");
    assertThat(desk.text("search_files", "pattern", "call\\(\\d")).isEqualTo("src/a.py:2:call(2)");
    assertThat(desk.text("search_files", "pattern", "call(", "path", "build"))
        .contains("build/out.py:1:", "plain text");
    assertThat(desk.text("search_files", "pattern", "call", "ignore_case", true, "limit", 1))
        .startsWith("b.txt:1:")
        .contains("offset 1");
    assertThat(desk.text("search_files", "pattern", "(?i)call", "include", "*.py", "context", 1))
        .isEqualTo("src/a.py-1-before\nsrc/a.py:2:call(2)\n--");
    for (String glob : List.of("*.py", "**/*.py", "src/**/*.{py,js}", "a.p")) {
      assertThat(desk.text("search_files", "pattern", glob, "target", "files"))
          .isEqualTo("src/a.py");
    }
  }

  @Test
  void anEditKeepsHardLinksAndAttributes() throws Exception {
    Path linked = desk.write("linked.txt", "one\n");
    Path other = Files.createLink(linked.resolveSibling("other.txt"), linked);
    Path tagged = desk.write("tagged.txt", "one\n");
    Files.setAttribute(tagged, "user:origin", new byte[] {7});
    for (String name : List.of("linked.txt", "tagged.txt")) {
      desk.text("read_file", "path", name);
      desk.text("patch", "path", name, "old_string", "one", "new_string", "two");
    }
    assertThat(other).hasContent("two");
    assertThat(tagged).hasContent("two");
    assertThat((byte[]) Files.getAttribute(tagged, "user:origin")).containsExactly(7);
  }
}
