package dev.selvedge.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.PackageRegistry;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real git, npm and Maven in the sandbox. Every server that they reach is the test's own. */
class SandboxBuildTest extends AtDesk {
  private static final String COMMIT = "git -c user.name=A -c user.email=a@example.com commit -q";

  @BeforeEach
  void needSandbox() {
    desk.needSandbox();
  }

  @Test
  void gitCommitsAndBranchesButKeepsItsHooksAndSettings() throws IOException {
    GitRepository repository = new GitRepository(desk.project);
    desk.write("tools/hooks/pre-push", "");
    repository.commit();
    repository.git("config", "core.hooksPath", "tools/hooks");
    String config = Files.readString(desk.project.resolve(".git/config"));

    assertThat(
            desk.run(
                "git checkout -qb next && echo a > a && git add a && "
                    + COMMIT
                    + " -m Add && git tag v1"))
        .isEqualTo("[Exit code 0.]");
    assertThat(repository.git("log", "-1", "--format=%s %D")).contains("Add", "next", "v1");

    for (String command :
        List.of(
            "git config core.fsmonitor x",
            "echo x > $G/hooks/pre-commit",
            "echo x >> $G/config",
            "mv $G/hooks $G/other",
            "mv $G moved",
            "echo x > tools/hooks/pre-push",
            "mv tools other")) {
      assertThat(desk.run("G=$(git rev-parse --git-dir); " + command))
          .as(command)
          .containsPattern("Exit code [1-9]");
    }
    assertThat(desk.run("echo /tmp > $(git rev-parse --git-dir)/commondir")).contains("Read-only");
    desk.write("script.sh", "git branch from-a-script");
    assertThat(desk.run("sh script.sh")).contains("Read-only", "run git by itself");
    for (String message :
        List.of("-m 'Use xargs in .git'", "-m \"$(cat <<'E'\nAdd \"rsync\"\nE\n)\"")) {
      assertThat(desk.run(COMMIT + " --allow-empty " + message)).isEqualTo("[Exit code 0.]");
    }
    assertThat(desk.project.resolve(".git/commondir")).doesNotExist();
    assertThat(desk.project.resolve(".git/selvedge-kept")).doesNotExist();
    for (String slip :
        List.of(
            "rm -rf .git",
            "rm -rf .[!.]*",
            "find . -name HEAD -delete",
            "grep -rl next . | xargs sed -i s/next/x/")) {
      assertThat(desk.run("git status; " + slip)).as(slip).contains("Read-only");
    }
    assertThat(desk.project.resolve(".git/config")).hasContent(config);
    assertThat(repository.git("log", "-1", "--format=%s")).contains("Add");
  }

  @Test
  void noCommandDeletesACommit() throws IOException {
    GitRepository repository = new GitRepository(desk.project);
    desk.write("a", "1");
    repository.commit();
    repository.git("gc", "-q");
    repository.git("checkout", "-qb", "work");
    desk.write("a", "only here");
    repository.commit();
    String work = repository.git("rev-parse", "HEAD").strip();
    repository.git("checkout", "-q", "-");
    assertThat(
            desk.run(
                "git branch -qD work && git reflog expire --expire=now --all && git gc -q"
                    + " --prune=now"))
        .contains("work was at " + work.substring(0, 12));
    repository.git("branch", "work", work);

    assertThat(desk.run("rm -rf $(git rev-parse --git-dir)/*")).contains("put back");
    assertThat(repository.git("show", "work:a")).contains("only here");
    repository.git("reset", "-q");
    repository.git("fsck", "--full");
    assertThat(repository.git("status", "--short")).isBlank();
  }

  @Test
  void aNewRepositoryRunsNothingForTheUser() throws IOException {
    GitRepository repository = new GitRepository(desk.project);
    desk.write("a", "1");
    repository.commit();
    assertThat(
            desk.run(
                "git clone -q . copy && git worktree add -q tree && git -C copy config user.name"
                    + " A"))
        .isEqualTo("[Exit code 0.]");
    assertThat(
            desk.run(
                "git init -q new && cd new && git config core.fsmonitor 'touch ran' && git config"
                    + " user.name A && echo 'touch ran' > .git/hooks/post-commit && git init -q"
                    + " --separate-git-dir ../apart ../other"))
        .contains("are off");
    assertThat(desk.project.resolve("new/.git/config"))
        .content()
        .contains("name = A")
        .doesNotContain("fsmonitor");
    assertThat(desk.project.resolve("new/.git/hooks")).doesNotExist();
    assertThat(desk.project.resolve("new/.git")).isDirectoryContaining("glob:**/config.refused-*");
    assertThat(desk.project.resolve("other/.git")).doesNotExist();
    assertThat(desk.project.resolve("tree/.git")).exists();
  }

  @Test
  void gitCommitsFromASubfolderAndAWorktreeButInNoOtherRepository() throws IOException {
    GitRepository repository = new GitRepository(desk.project);
    desk.write("app/a", "1");
    repository.commit();
    desk.owner("open_workspace", "root", "app");
    assertThat(desk.run("echo 2 > a && " + COMMIT + " -am Inner")).isEqualTo("[Exit code 0.]");

    desk.connection = "other";
    String branch =
        desk.owner("open_workspace", "root", ".", "worktree", true).path("branch").asString();
    assertThat(desk.run("echo 3 > app/a && " + COMMIT + " -am Apart")).isEqualTo("[Exit code 0.]");
    assertThat(repository.git("log", "--format=%s", branch)).startsWith("Apart\nInner");
    assertThat(desk.run("echo x > $(git rev-parse --git-dir)/commondir")).contains("Read-only");

    desk.connection = "third";
    String worktree =
        repository.git(
            "-C", ".worktrees/" + branch.replaceFirst(".*/", ""), "rev-parse", "--git-dir");
    desk.write("../stranger/.git", "gitdir: " + worktree);
    desk.owner("open_workspace", "root", "../stranger");
    assertThat(desk.run("touch " + desk.project + "/.g?t/HEAD")).contains("Read-only");
  }

  @Test
  void commandsShareALoopbackThatNoOtherConversationHas() throws Exception {
    int port = Servers.freePort();
    desk.write(
        "server.js",
        "require('http').createServer((_, r) => r.end('up')).listen(" + port + ", '127.0.0.1')");
    Checkout.program("node");
    desk.text("terminal", "command", "node server.js", "background", true);
    String fetch = "curl -sS http://localhost:" + port;
    Servers.eventually(() -> desk.run(fetch), "up"::equals);
    assertThat(Servers.fetch(port)).isEmpty();
    desk.connection = "other";
    assertThat(desk.run(fetch)).contains("Exit code 7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "registry.invalid"})
  void npmInstallsAfterOneQuestionAndKeepsItsCache(String host) throws IOException {
    Checkout.program("npm");
    try (PackageRegistry registry = new PackageRegistry()) {
      registry.putNpmPackage(host, "greet", "module.exports = 'hello'", desk.home.resolve("pack"));
      desk.write(
          "../.npmrc",
          "registry=http://"
              + host
              + ":"
              + registry.port()
              + "/\naudit=false\nfetch-retries=0\nupdate-notifier=false\n//x/:_authToken=needle\n");
      desk.write("package.json", "{}");
      // The registry is the user's proxy too, so that its name need not resolve.
      desk.set("HTTP_PROXY", "http://127.0.0.1:" + registry.port());
      desk.personSays(true);
      assertThat(
              desk.run(
                  "npm install greet && node -p 'require(\"greet\")' && cat"
                      + " $npm_config_userconfig"))
          .contains("added 1 package", "hello")
          .doesNotContain("_authToken");
      assertThat(desk.questions).singleElement().asString().contains(":" + registry.port());

      desk.restart();
      assertThat(desk.run("rm -r node_modules && npm ci --offline")).contains("added 1 package");
      assertThat(desk.home.resolve(".npm")).doesNotExist();
    }
  }

  @Test
  void mavenDownloadsThroughTheProxyIntoItsCache() throws IOException {
    Checkout.program("mvn");
    try (PackageRegistry registry = new PackageRegistry()) {
      String parent = "<groupId>t</groupId><artifactId>base</artifactId><version>1</version>";
      String start = "<project><modelVersion>4.0.0</modelVersion>";
      registry.put("/t/base/1/base-1.pom", start + parent + "<packaging>pom</packaging></project>");
      desk.write(
          "pom.xml",
          start
              + "<parent>"
              + parent
              + "</parent><artifactId>app</artifactId><packaging>pom</packaging></project>");
      desk.write(
          "settings.xml",
          "<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>http://maven.localhost:"
              + registry.port()
              + "</url></mirror></mirrors></settings>");
      desk.set("JAVA_HOME", System.getProperty("java.home"));
      desk.personSays(true);
      assertThat(
              desk.run("mvn -B -s settings.xml compile && ls $MAVEN_USER_HOME/repository/t/base/1"))
          .contains("BUILD SUCCESS", "base-1.pom");
      assertThat(desk.questions)
          .singleElement()
          .asString()
          .contains("maven.localhost:" + registry.port());
    }
  }

  @Test
  void aHostThatIsRefusedIsAskedForOnceAndGetsNothing() throws IOException {
    try (PackageRegistry registry = new PackageRegistry()) {
      registry.put("/a", "reached");
      String place = "localhost:" + registry.port();
      desk.personSays(false);
      for (String fetch :
          List.of("curl -sS ", "curl -sS --noproxy '' ", "curl -sS --noproxy '' --proxytunnel ")) {
        assertThat(desk.run(fetch + place + "/a"))
            .contains("has not allowed the sandbox to reach " + place);
      }
      assertThat(desk.questions).hasSize(1);
      assertThat(registry.requests()).isEmpty();

      desk.set("SELVEDGE_TERMINAL_ALLOWED_HOSTS", place);
      assertThat(desk.run("curl -sS --noproxy '' --proxytunnel " + place + "/a"))
          .isEqualTo("reached");
      assertThat(desk.questions).hasSize(1);
    }
  }

  @Test
  void theUsersOwnProxyIsUsed() throws IOException {
    try (PackageRegistry proxy = new PackageRegistry()) {
      proxy.put("/a", "through the proxy");
      desk.set("HTTP_PROXY", "http://127.0.0.1:" + proxy.port());
      desk.personSays(true);
      assertThat(desk.run("curl -sS http://packages.invalid/a")).isEqualTo("through the proxy");
      assertThat(desk.questions).singleElement().asString().contains("reach packages.invalid?");
    }
  }
}
