package dev.selvedge.skills.intake;

import static dev.selvedge.skills.TestHome.skill;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Environment;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.TestHome;
import dev.selvedge.skills.source.UnreachableSource;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.testkit.GitRepository;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitSourcesTest {
  @TempDir Path folder;
  private TestHome home;
  private GitRepository repository;

  @BeforeEach
  void start() throws IOException {
    home =
        new TestHome(
            Environment.isolatedIn(folder)
                .with("SELVEDGE_SKILLS_GITHUB_URL", "file://" + folder.resolve("hub")));
    repository = new GitRepository(folder.resolve("hub/acme/tools"));
    repository.write("skills/knit/SKILL.md", skill("knit", "Knit a scarf."));
    repository.write("other/weave/SKILL.md", skill("weave", "Weave a rug."));
  }

  @AfterEach
  void stop() {
    home.close();
  }

  @Test
  void aSyncFollowsUpstreamAndAFailedOneKeepsTheLastGoodState() throws IOException {
    String first = repository.commit();
    assertThat(home.add("acme/tools").added()).isEqualTo(2);
    repository.write("skills/knit/notes.md", "Cast on.");
    repository.write("skills/sew/SKILL.md", skill("sew", "Sew a hem."));
    Folders.delete(repository.folder().resolve("other"));
    String second = repository.commit();
    assertThat(home.call("use_skill", "skill", "acme/tools@knit").path("commit").asString())
        .isEqualTo(first);

    assertThat(home.sync())
        .extracting(CatalogChanges::added, CatalogChanges::updated, CatalogChanges::removed)
        .containsExactly(1L, 1L, 1L);
    assertThat(home.sync().unchanged()).isEqualTo(2);

    Folders.delete(repository.folder());
    assertThatThrownBy(home::sync).hasMessageContaining("acme/tools");
    assertThat(home.names()).containsExactly("knit", "sew");
    assertThat(home.call("use_skill", "skill", "acme/tools@knit").path("commit").asString())
        .isEqualTo(second);
    assertThat(home.call("list_skill_sources").at("/sources/0/error").asString())
        .contains("git said");
  }

  @Test
  void aSkillThatBreaksUpstreamKeepsItsLastGoodVersion() throws IOException {
    String good = repository.commit();
    home.add("acme/tools");
    repository.write("skills/knit/SKILL.md", "Nothing but text.");
    repository.commit();
    assertThat(home.sync().skipped())
        .singleElement()
        .extracting(SkippedFile::reason)
        .asString()
        .contains("frontmatter", "last good version");
    assertThat(home.call("use_skill", "skill", "knit").path("commit").asString()).isEqualTo(good);
  }

  @Test
  void aTagABranchOrACommitPinsASubfolder() throws IOException {
    String pinned = repository.commit();
    repository.git(
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "tag",
        "-a",
        "-m",
        "One",
        "v1");
    repository.git("branch", "stable/one");
    repository.write("skills/sew/SKILL.md", skill("sew", "Sew a hem."));
    repository.commit();
    for (String ref : List.of("v1", "stable/one", pinned, pinned.substring(0, 8))) {
      home.add(repository.url() + "#" + ref + ":skills");
      assertThat(home.skills())
          .singleElement()
          .satisfies(
              skill ->
                  assertThat(
                          List.of(skill.path("path").asString(), skill.path("commit").asString()))
                      .containsExactly("skills/knit/SKILL.md", pinned));
    }
    assertThatThrownBy(() -> home.add("acme/tools@nowhere"))
        .hasMessageContaining("no branch, tag or commit 'nowhere'");
  }

  @Test
  void oneUnreachableSourceInAListStopsNoOther() throws IOException {
    repository.commit();
    home.write(
        "lists/mine.txt", "\ufeffMy sources\r\nacme/gone\r\n\r\nacme/tools\r\n./missing\r\n");
    CatalogChanges changes = home.add("lists/mine.txt");
    assertThat(changes.added()).isEqualTo(2);
    assertThat(changes.failed())
        .extracting(UnreachableSource::code)
        .containsExactly("NOT_FOUND", "NOT_FOUND");
    assertThat(changes.shortfall()).isPresent();
  }

  @Test
  void linksAreFollowedOnlyWithinTheirSource() throws IOException {
    home.write("private.txt", "not the source's");
    Path knit = repository.folder().resolve("skills/knit");
    Files.createSymbolicLink(knit.resolve("README.md"), Path.of("SKILL.md"));
    Files.createSymbolicLink(
        knit.resolve("up.txt"), knit.relativize(folder.resolve("private.txt")));
    Files.createSymbolicLink(knit.resolve("far.txt"), folder.resolve("private.txt"));
    Files.createSymbolicLink(knit.resolve("loop"), Path.of("loop"));
    String commit = repository.commit();
    for (String source : List.of("acme/tools", repository.folder().toString())) {
      CatalogChanges changes = home.add(source);
      assertThat(changes.skipped())
          .extracting(SkippedFile::path)
          .containsExactly("skills/knit/far.txt", "skills/knit/loop", "skills/knit/up.txt");
      assertThat(
              home.call("use_skill", "source", changes.sources().getFirst(), "skill", "knit")
                  .path("files")
                  .findValuesAsString("path"))
          .containsExactly("SKILL.md", "README.md");
    }
    assertThat(home.call("use_skill", "skill", "local/tools@weave").path("commit").asString())
        .isEqualTo(commit);
  }

  @Test
  void aWorkingFolderClaimsACommitOnlyForWhatIsCommitted() throws IOException {
    String commit = repository.commit();
    repository.write("skills/knit/SKILL.md", skill("knit", "Edited since."));
    home.add(repository.folder().toString());
    assertThat(home.skills())
        .extracting(skill -> skill.path("commit").asString())
        .satisfiesExactly(
            weave -> assertThat(weave).isEqualTo(commit),
            knit -> assertThat(knit).startsWith("sha256:"));
  }

  @Test
  void aPrivateRepositoryIsReadWithCredentialsThatAreNeverStored() throws IOException {
    repository.commit();
    repository.git("update-server-info");
    Set<String> commandLines = ConcurrentHashMap.newKeySet();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/team/r.git/",
        exchange -> {
          ProcessHandle.current()
              .descendants()
              .forEach(git -> git.info().commandLine().ifPresent(commandLines::add));
          Path file =
              repository
                  .folder()
                  .resolve(".git")
                  .resolve(exchange.getRequestURI().getPath().substring("/team/r.git/".length()));
          if (!("Basic " + Base64.getEncoder().encodeToString("me:hunter2".getBytes(UTF_8)))
              .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=git");
            exchange.sendResponseHeaders(401, -1);
          } else if (Files.isRegularFile(file)) {
            exchange.sendResponseHeaders(200, 0);
            Files.copy(file, exchange.getResponseBody());
          } else {
            exchange.sendResponseHeaders(404, -1);
          }
          exchange.close();
        });
    server.start();
    try {
      String place = "127.0.0.1:" + server.getAddress().getPort() + "/team/r.git";
      assertThatThrownBy(() -> home.add("http://" + place)).hasMessageContaining("private");
      assertThat(home.add("http://me:hunter2@" + place).added()).isEqualTo(2);
      assertThat(
              home.core()
                  .database()
                  .list(
                      "SELECT name, origin FROM skill_source",
                      row -> row.text("name") + row.text("origin"))
                  .toString())
          .doesNotContain("hunter2");
      assertThat(commandLines)
          .anyMatch(line -> line.contains(place))
          .noneMatch(line -> line.contains("hunter2"));

      home.write(".gitconfig", "[credential]\n helper = store\n");
      home.write(".git-credentials", "http://me:hunter2@" + place + "\n");
      assertThat(home.sync().unchanged()).isEqualTo(2);
    } finally {
      server.stop(0);
    }
  }
}
