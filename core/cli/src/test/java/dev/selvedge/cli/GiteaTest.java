package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A real MCP client works with a real Gitea, through the launcher. */
class GiteaTest {
  @TempDir Path folder;
  private Path server;
  private Path gitea;

  /** Gitea refuses to run as root. */
  private ProcessBuilder gitea(String... arguments) {
    boolean root = System.getProperty("user.name").equals("root");
    List<String> command = new ArrayList<>(Servers.unprivileged());
    command.addAll(
        List.of(
            "env",
            "HOME=" + server,
            "USER=" + (root ? "nobody" : System.getProperty("user.name")),
            gitea.toString(),
            "-w",
            server.toString(),
            "-c",
            server + "/app.ini"));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).directory(server.toFile());
  }

  private int configure() throws IOException {
    int port = Servers.freePort();
    server = Files.createDirectories(folder.resolve("gitea"));
    Files.writeString(
        server.resolve("app.ini"),
        """
        [server]
        HTTP_ADDR = 127.0.0.1
        HTTP_PORT = %d
        ROOT_URL = http://127.0.0.1:%d/
        OFFLINE_MODE = true
        DISABLE_SSH = true
        [database]
        DB_TYPE = sqlite3
        [security]
        INSTALL_LOCK = true
        [cron.update_checker]
        ENABLED = false
        """
            .formatted(port, port));
    for (Path path : List.of(folder, server, server.resolve("app.ini"))) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxrwxrwx"));
    }
    return port;
  }

  private static JsonNode confirmed(McpClient client, String change, List<JsonNode> results) {
    results.add(client.call("api_write", change));
    ObjectNode again =
        ((ObjectNode) Json.parse(change, "The change"))
            .set("confirmation", results.getLast().at("/structuredContent/confirmation"));
    results.add(client.call("api_write", Json.compact(again)));
    return results.getLast().path("structuredContent");
  }

  @Test
  void anAgentFindsReadsPagesAndWritesAndSeesNoSecret() throws Exception {
    gitea = Checkout.program("gitea").toRealPath();
    String url = "http://127.0.0.1:" + configure();
    Run.of(gitea("migrate"), "").success();
    Run.of(
            gitea(
                "admin",
                "user",
                "create",
                "--admin",
                "--username",
                "tester",
                "--email",
                "tester@example.com",
                "--random-password",
                "--must-change-password=false"),
            "")
        .success();
    String token =
        Run.of(
                gitea(
                    "admin",
                    "user",
                    "generate-access-token",
                    "-u",
                    "tester",
                    "-t",
                    "test",
                    "--scopes",
                    "all",
                    "--raw"),
                "")
            .success()
            .strip();
    Process web =
        gitea("web")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (HttpClient direct = HttpClient.newHttpClient()) {
      Launcher selvedge = new Launcher(folder);
      Run.of(selvedge.command("secret", "set", "gitea"), token).success();
      Run added;
      int tries = 0;
      do {
        added =
            selvedge.run(
                "api",
                "add",
                "git",
                "--url",
                url,
                "--secret",
                "gitea",
                "--header",
                "Authorization",
                "--prefix",
                "token",
                "--writes",
                "--folder",
                Files.createDirectories(folder.resolve("files")).toString());
      } while (added.exit() == ErrorCode.UNAVAILABLE.exitCode() && web.isAlive() && ++tries < 100);
      assertThat(Json.parse(added.success(), "The output").path("operations").asInt())
          .isGreaterThan(400);

      List<JsonNode> results = new ArrayList<>();
      try (McpClient client =
          McpClient.spawning(
              McpClient.Kind.SDK_1, selvedge.command("mcp", "--toolsets", "gateway"), false)) {
        assertThat(Json.compact(client.invoke("listTools").path("tools")).length())
            .isLessThan(8_000);
        assertThat(
                client
                    .call("find_operations", "{\"query\": \"create a repository\"}")
                    .at("/content/0/text")
                    .asString())
            .contains("POST /user/repos");
        for (String name : List.of("one", "two", "three")) {
          assertThat(
                  confirmed(
                          client,
                          "{\"method\": \"POST\", \"path\": \"/user/repos\", \"body\": {\"name\":"
                              + " \""
                              + name
                              + "\"}}",
                          results)
                      .path("http_status")
                      .asInt())
              .isEqualTo(201);
        }
        assertThat(
                client
                    .call(
                        "api_get",
                        "{\"path\": \"/user/repos\", \"query\": {\"limit\": 1}, \"pages\": 9,"
                            + " \"select\": \"sort([].name)\"}")
                    .at("/structuredContent/body")
                    .toString())
            .isEqualTo("[\"one\",\"three\",\"two\"]");
        confirmed(
            client,
            "{\"method\": \"POST\", \"path\": \"/repos/tester/one/issues\", \"body\": {\"title\":"
                + " \"A note\"}}",
            results);
        assertThat(
                confirmed(
                        client,
                        "{\"method\": \"POST\", \"path\": \"/repos/tester/one/issues/1/assets\","
                            + " \"body\": {\"attachment\": {\"filename\": \"a.txt\", \"content\":"
                            + " \"hello\"}}}",
                        results)
                    .at("/body/size")
                    .asInt())
            .isEqualTo(5);
        assertThat(
                confirmed(
                        client,
                        "{\"method\": \"POST\", \"path\": \"/user/applications/oauth2\", \"body\":"
                            + " {\"name\": \"app\", \"redirect_uris\": [\"https://example.com\"]}}",
                        results)
                    .at("/body/client_secret")
                    .asString())
            .startsWith("<REDACTED:");
        workWithFiles(client, results);
        assertThat(
                client
                    .call(
                        "api_write",
                        "{\"method\": \"DELETE\", \"path\": \"/admin/users/tester?purge=true\"}")
                    .at("/structuredContent/change")
                    .toString())
            .contains("\"risk\":\"high\"", "purge=true");
        results.add(client.call("api_get", "{\"path\": \"/admin/runners/registration-token\"}"));
      }
      String planted =
          Json.parse(
                  direct
                      .send(
                          HttpRequest.newBuilder(
                                  URI.create(url + "/api/v1/admin/runners/registration-token"))
                              .header("Authorization", "token " + token)
                              .build(),
                          HttpResponse.BodyHandlers.ofString())
                      .body(),
                  "The reply")
              .path("token")
              .asString();
      assertThat(results.getLast().at("/structuredContent/body/token").asString())
          .startsWith("<REDACTED:");
      assertThat(
              results
                  + Files.readString(selvedge.home().resolve("audit.jsonl"))
                  + new String(Files.readAllBytes(selvedge.home().resolve("selvedge.db")), UTF_8))
          .doesNotContain(planted, token);
    } finally {
      web.destroyForcibly().waitFor();
    }
  }

  /** Commits a file, attaches it to a release, and gets it back alone and in an archive. */
  private void workWithFiles(McpClient client, List<JsonNode> results) throws IOException {
    byte[] content = new byte[3 << 20];
    new Random(1).nextBytes(content);
    Path files = folder.resolve("files");
    Files.write(files.resolve("tool.bin"), content);
    for (String step :
        List.of(
            "'contents/tool.bin', 'body': {'content': {'$file': 'tool.bin', 'as': 'base64'}}",
            "'releases', 'body': {'tag_name': 'v1'}",
            "'releases/1/assets', 'body': {'attachment': {'$file': 'tool.bin'}}")) {
      assertThat(
              confirmed(
                      client,
                      ("{'method': 'POST', 'path': '/repos/tester/two/" + step.substring(1) + "}")
                          .replace('\'', '"'),
                      results)
                  .path("http_status")
                  .asInt())
          .isEqualTo(201);
    }
    assertThat(results.getLast().at("/structuredContent/body/size").asInt())
        .isEqualTo(content.length);
    assertThat(results.get(results.size() - 2).toString())
        .contains(Sha256.of(content))
        .hasSizeLessThan(3_000);
    client.call(
        "api_get", "{\"path\": \"/repos/tester/two/raw/tool.bin\", \"save_to\": \"back.bin\"}");
    client.call(
        "api_get", "{\"path\": \"/repos/tester/two/archive/v1.zip\", \"save_to\": \"v1.zip\"}");
    assertThat(files.resolve("back.bin")).hasBinaryContent(content);
    try (ZipFile archive = new ZipFile(files.resolve("v1.zip").toFile())) {
      assertThat(archive.getInputStream(archive.getEntry("two/tool.bin")))
          .hasBinaryContent(content);
    }
  }
}
