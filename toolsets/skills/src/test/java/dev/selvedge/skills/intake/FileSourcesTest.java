package dev.selvedge.skills.intake;

import static dev.selvedge.skills.TestHome.skill;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.TestHome;
import dev.selvedge.skills.source.DumpLine;
import dev.selvedge.sources.SkippedFile;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FileSourcesTest {
  @TempDir Path folder;
  private TestHome home;

  @BeforeEach
  void start() {
    home = new TestHome(folder);
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private static String line(String source, String path, String text) {
    return Json.compact(new DumpLine(source, "c0ffee", path, text, null, null, null, null)) + "\n";
  }

  @Test
  void everyOddFileGivesItsExpectedValue() throws IOException {
    for (String text : Files.readAllLines(Checkout.shared("data/skills/odd-files.jsonl"))) {
      JsonNode sample = Json.parse(text, "The case");
      String name = sample.path("case").asString();
      for (Map.Entry<String, JsonNode> file : sample.path("files").properties()) {
        home.write(name + "/" + file.getKey(), file.getValue().asString());
      }
      for (Map.Entry<String, JsonNode> file : sample.path("files_base64").properties()) {
        home.write(
            name + "/" + file.getKey(), Base64.getDecoder().decode(file.getValue().asString()));
      }
      CatalogChanges changes = home.add("./" + name);
      assertThat(
              home.skills().stream()
                  .filter(skill -> skill.path("source").asString().equals("local/" + name))
                  .map(skill -> (JsonNode) ((ObjectNode) skill).retain("name", "description")))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(sample.path("expect"));
      if (sample.path("expect").isEmpty()) {
        assertThat(changes.skipped().getFirst().reason())
            .contains(sample.path("message_names").asString());
      }
    }
  }

  @Test
  void twoFoldersOfOneNameAreTwoSourcesAndEachCanBeRemovedWithItsFiles() throws IOException {
    home.write("a/skills/knit/SKILL.md", skill("knit", "Knit a scarf."));
    home.write("b/skills/knit/SKILL.md", skill("knit", "Knit a hat."));
    assertThat(home.add("a/skills", "b/skills").sources())
        .containsExactly("local/skills", "local/skills-2");
    assertThat(home.add("b/skills").unchanged()).isOne();
    long blobs = home.core().database().number("SELECT count(*) FROM skill_blob");

    home.call("remove_skills", "sources", "./a/skills");
    assertThat(home.skills())
        .extracting(skill -> skill.path("description").asString())
        .containsExactly("Knit a hat.");
    assertThat(home.core().database().number("SELECT count(*) FROM skill_blob"))
        .isEqualTo(blobs - 1);
    assertThatThrownBy(() -> home.call("remove_skills", "sources", "builtin"))
        .hasMessageContaining("cannot be removed");
  }

  @Test
  void aLinkedSkillFolderIsReadButNoOtherLinkedFolder() throws IOException {
    home.write("store/knit/SKILL.md", skill("knit", "Knit a scarf."));
    Files.createDirectories(folder.resolve("host"));
    Files.createSymbolicLink(folder.resolve("host/knit"), folder.resolve("store/knit"));
    Files.createSymbolicLink(folder.resolve("host/everything"), folder);
    assertThat(home.add("./host").skipped())
        .extracting(SkippedFile::path)
        .containsExactly("everything");
    assertThat(home.names()).containsExactly("knit");
  }

  @Test
  void noZipEntryLeadsOutsideItsSkill() throws IOException {
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(folder.resolve("pack.zip"))) {
      for (String name :
          List.of(
              "knit/SKILL.md",
              "knit/../../escape.txt",
              "/absolute.txt",
              "__MACOSX/knit/SKILL.md",
              "knit/link")) {
        ZipArchiveEntry entry = new ZipArchiveEntry(name);
        entry.setUnixMode(name.endsWith("link") ? UnixStat.LINK_FLAG : UnixStat.FILE_FLAG);
        zip.putArchiveEntry(entry);
        zip.write(
            (name.endsWith("link") ? "/etc/hostname" : skill("knit", "Knit a scarf."))
                .getBytes(UTF_8));
        zip.closeArchiveEntry();
      }
    }
    assertThat(home.add("pack.zip").skipped())
        .extracting(SkippedFile::path)
        .containsExactlyInAnyOrder("knit/../../escape.txt", "/absolute.txt", "knit/link");
    assertThat(home.call("use_skill", "skill", "local/pack@knit").path("file_count").asInt())
        .isOne();

    home.write("pack.zip", "PK\003\004 cut short");
    assertThatThrownBy(home::sync).hasMessageContaining("damaged");
    assertThat(home.names()).containsExactly("knit");
  }

  @Test
  void aTarArchiveIsASource() throws IOException {
    home.write("tree/knit/SKILL.md", skill("knit", "Knit a scarf."));
    Run.of(
            new ProcessBuilder("tar", "czf", "pack.tgz", "-C", "tree", ".")
                .directory(folder.toFile()),
            "")
        .success();
    assertThat(home.add("pack.tgz").added()).isOne();
  }

  @Test
  void aSourceMaySpanTheDumpsOfOneAddAndAnUnreadableLineRemovesNothing() throws IOException {
    home.write(
        "dumps/1.jsonl",
        line("a/b", "knit/run.sh", "echo hi")
            + line("a/b", "sew/SKILL.md", skill("sew", "Sew a hem.")));
    home.write(
        "dumps/2.jsonl",
        line("c/d", "SKILL.md", skill("dye", "Dye wool."))
            + line("a/b", "knit/SKILL.md", skill("knit", "Knit a scarf.")));
    assertThat(home.add("dumps").added()).isEqualTo(3);
    assertThat(home.call("use_skill", "skill", "a/b@knit").path("file_count").asInt()).isEqualTo(2);

    home.write(
        "dumps/1.jsonl",
        line("a/b", "knit/run.sh", "echo hi") + "{\"source\": \"a/b\", \"path\": \"sew/SK");
    assertThat(home.sync().skipped())
        .singleElement()
        .extracting(SkippedFile::path)
        .asString()
        .endsWith("1.jsonl:2");
    assertThat(home.names()).containsExactly("knit", "sew", "dye");

    home.write("dumps/1.jsonl", "");
    home.call("remove_skills", "sources", "c/d");
    assertThat(home.sync().removed()).isOne();
    assertThat(home.names()).containsExactly("knit");
  }

  @Test
  void anExportCarriesEveryByteToAnotherHomeByUrl() throws IOException {
    home.write("mine/SKILL.md", skill("crafts", "Choose a craft."));
    home.write(
        "mine/knit/SKILL.md", "\ufeff" + skill("knit", "Knit a scarf.").replace("\n", "\r\n"));
    assertThat(
            home.write("mine/knit/chart.bin", new byte[] {0, -1, 7}).toFile().setExecutable(true))
        .isTrue();
    home.add("./mine");
    home.call("export_skills", "file", "all.jsonl.xz");

    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            SimpleFileServer.createFileHandler(folder));
    server.start();
    try (TestHome other = new TestHome(folder.resolve("other"))) {
      other.add("http://127.0.0.1:" + server.getAddress().getPort() + "/all.jsonl.xz");
      assertThat(other.skills())
          .isEqualTo(
              home.skills().stream().map(skill -> skill.asObject().put("claimed", true)).toList());
      assertThat(other.call("show_skill", "skill", "crafts").path("sha256"))
          .isEqualTo(home.call("show_skill", "skill", "crafts").path("sha256"));

    } finally {
      server.stop(0);
    }
  }

  @Test
  void aSignatureInAnAddressIsNeitherShownNorStoredInTheClearAndStillSyncs() throws IOException {
    byte[] dump =
        Json.compact(
                Map.of("source", "a/b", "path", "SKILL.md", "text", skill("knit", "Knit a scarf.")))
            .getBytes(UTF_8);
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              boolean signed =
                  exchange.getRequestURI().toString().equals("/all.jsonl?ref=v1&x=Wq7Zt");
              exchange.sendResponseHeaders(signed ? 200 : 403, dump.length);
              exchange.getResponseBody().write(dump);
              exchange.close();
            });
    server.start();
    try {
      String site = "http://127.0.0.1:" + server.getAddress().getPort();
      assertThat(home.add(site + "/all.jsonl?ref=v1&x=Wq7Zt").added()).isOne();
      assertThat(home.call("sync_skills", "force", true).path("failed")).isEmpty();
      for (String refused :
          List.of(
              "/a.zip?sig=Wq7Zt",
              "/b.jsonl?Wq7Zt",
              "/r.git?private=Wq7Zt",
              "/.well-known/skills/index.json?k=Wq7Zt")) {
        Result failure = home.attempt(Caller.owner(), "add_skills", "sources", site + refused);
        assertThat(failure.structured().toString()).contains("error").doesNotContain("Wq7Zt");
      }
      assertThat(home.call("list_skill_sources").toString())
          .contains("all.jsonl?ref=v1&x=[redacted]");
      assertThat(
              home.core()
                  .database()
                  .list(
                      "SELECT * FROM skill_source",
                      row ->
                          row.text("origin")
                              + row.textOrNull("sealed_address")
                              + row.textOrNull("error")))
          .noneMatch(row -> row.contains("Wq7Zt"));
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aFileThatWasSavedUnderANearNameIsPointedOut() throws IOException {
    String text = TestHome.skill("knit", "Knit a scarf.");
    home.write("mine/notepad/SKILL.md.txt", text);
    home.write("mine/download/SKILL (1).md", text);
    home.write("mine/knit/SKILL.md", text);
    home.write("mine/knit/templates/SKILL.md.txt", text);
    assertThat(home.add("./mine").skipped())
        .extracting(skipped -> skipped.path())
        .containsExactlyInAnyOrder("notepad/SKILL.md.txt", "download/SKILL (1).md");
  }

  @Test
  void whatHoldsNoSkillIsRefusedByName() throws IOException {
    home.write("empty/readme.txt", "Nothing here.");
    assertThatThrownBy(() -> home.add("./empty")).hasMessageContaining("holds no SKILL.md");
    assertThatThrownBy(() -> home.add("./empty/readme.txt"))
        .hasMessageContaining("lists no source");
    assertThatThrownBy(() -> home.add("./absent")).hasMessageContaining("no file or folder");
    assertThatThrownBy(() -> home.add("startr")).hasMessageContaining("Did you mean 'starter'?");
  }

  @Test
  void aRemoteAdministratorCannotMakeTheServerReadItsOwnFiles() throws IOException {
    home.write("mine/SKILL.md", skill("mine", "Private."));
    Caller remote = new Caller("key-1", Role.ADMIN, Surface.REST, "c", false, false, List.of());
    for (String source : List.of("./mine", folder + "/mine", "file://" + folder + "/mine")) {
      assertThat(home.attempt(remote, "add_skills", "sources", source).text())
          .contains("only owner/repo and URLs");
    }
  }

  @Test
  void aShortDumpWithNoUsableLineFails(@TempDir Path other) throws IOException {
    try (TestHome fresh = new TestHome(other)) {
      Path dump = fresh.write("array.jsonl", "[\n  {\"source\": \"a/b\"}\n]\n");
      Result result =
          fresh.attempt(Caller.owner(), "add_skills", "sources", List.of(dump.toString()));
      assertThat(result).isInstanceOf(Result.Failure.class);
      assertThat(result.text()).contains("not a dump", "array.jsonl:2", "'path' is required");
    }
  }

  @Test
  void aDumpMayBeOneArrayAndTellsOfSkillsAmongPackages(@TempDir Path other) throws IOException {
    try (TestHome fresh = new TestHome(other)) {
      List<Map<String, String>> files =
          Stream.of("knit/SKILL.md", "node_modules/x/SKILL.md", "node_modules/a", "node_modules/b")
              .map(
                  path ->
                      Map.of(
                          "source", "a/b", "path", path, "text", TestHome.skill("knit", "Knit.")))
              .toList();
      CatalogChanges added = fresh.add(fresh.write("all.json", Json.pretty(files)).toString());
      assertThat(added.added()).isOne();
      assertThat(added.skipped().stream().map(skipped -> skipped.path()))
          .containsExactlyInAnyOrder("node_modules/x/SKILL.md", "node_modules");
    }
  }
}
