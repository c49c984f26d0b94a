package dev.selvedge.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class FilesTest {
  private Path files;
  @TempDir Path folder;
  private Shop shop;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    gateway =
        new TestGateway(
            Environment.isolatedIn(folder).with("SELVEDGE_SECRET_KEY", "key-of-the-shop"));
    files = Files.createDirectory(folder.resolve("files"));
    gateway.addShop(shop.url(), Shop.spec(), "'folder': 'files'");
  }

  @AfterEach
  void stop() {
    gateway.close();
    shop.close();
  }

  private static String photo(String file) {
    return "{'method': 'POST', 'path': '/items/1/photo', 'body': {'file': " + file + "}}";
  }

  @Test
  void aFileOfAnySizeArrivesWholeAndItsPreviewIsShort() {
    Property.check(
        12,
        random -> {
          byte[] content = new byte[Property.oneOf(random, List.of(0, 1, 98_304, 98_305, 300_001))];
          new Random(random.nextLong()).nextBytes(content);
          Files.write(files.resolve("a.png"), content);
          String base64 = Base64.getEncoder().encodeToString(content);
          for (String file :
              List.of("{'$file': 'a.png'}", "{'filename': 'a.png', 'base64': '" + base64 + "'}")) {
            assertThat(gateway.attempt("api_write", photo(file)).text())
                .contains("a.png", "\"size\":" + content.length, Sha256.of(content))
                .hasSizeLessThan(1_000);
            gateway.write(photo(file)).orThrow();
            assertThat(new String(shop.seen.getLast().bytes().array(), StandardCharsets.ISO_8859_1))
                .contains(
                    "image/png\r\n\r\n"
                        + new String(content, StandardCharsets.ISO_8859_1)
                        + "\r\n--");
          }
          gateway
              .write(
                  "{'method': 'PUT', 'path': '/mail', 'body': {'a': [1, {'$file': 'a.png', 'as':"
                      + " 'base64'}]}}")
              .orThrow();
          assertThat(shop.seen.getLast().body()).isEqualTo("{\"a\":[1,\"" + base64 + "\"]}");
        });
  }

  @Test
  void aCodeDoesNotCoverAFileThatHasChanged() throws IOException {
    Files.writeString(files.resolve("a.txt"), "one");
    JsonNode code = gateway.call("api_write", photo("{'$file': 'a.txt'}")).path("confirmation");
    Files.writeString(files.resolve("a.txt"), "two");
    assertThat(
            gateway.refusal(
                "api_write",
                photo("{'$file': 'a.txt'}")
                    .replace("'method'", "'confirmation': " + code + ", 'method'")))
        .contains("different request");
    assertThat(shop.seen).isEmpty();
  }

  @Test
  void onlyALocalCallerReachesFilesAndOnlyInTheAllowedFolders() throws IOException {
    Path outside = Files.writeString(folder.resolve("outside.txt"), "private");
    Files.createSymbolicLink(files.resolve("link"), folder);
    Files.writeString(files.resolve(".env"), "private");
    for (String path :
        List.of(outside.toString(), "../outside.txt", "link/outside.txt", "~/outside.txt")) {
      assertThat(gateway.refusal("api_write", photo("{'$file': '" + path + "'}")))
          .contains("outside the allowed");
      assertThat(gateway.refusal("api_get", "{'path': '/items', 'save_to': '" + path + ".new'}"))
          .contains("outside the allowed");
    }
    assertThat(gateway.refusal("api_write", photo("{'$file': '.env'}"))).contains("hidden");
    ObjectNode inString =
        Json.object()
            .put("method", "PUT")
            .put("path", "/mail")
            .put("body", "{\"a\": {\"$file\": \"../outside.txt\", \"as\": \"text\"}}");
    assertThat(gateway.core.dispatcher().call(gateway.model, "api_write", inString).text())
        .contains("outside the allowed");
    Caller remote = new Caller("someone", Role.ADMIN, Surface.MCP, "c", false, true, List.of());
    Files.writeString(files.resolve("a.txt"), "one");
    assertThat(
            gateway
                .core
                .dispatcher()
                .call(remote, "api_write", TestGateway.json(photo("{'$file': 'a.txt'}")))
                .text())
        .contains("same machine");
    assertThat(
            gateway
                .core
                .dispatcher()
                .call(remote, "api_get", TestGateway.json("{'path': '/items', 'save_to': 'b'}")))
        .isInstanceOf(Result.Failure.class);
    assertThat(shop.seen).isEmpty();
  }

  @Test
  void aDownloadIsKeptAsItCameAndReplacesNothing() {
    byte[] content = new byte[9 << 20];
    new Random(1).nextBytes(content);
    String save = "{'path': '/items/1', 'save_to': 'new/a.bin'}";
    shop.next(404, "{'message': 'gone'}")
        .next(200, "{'password': 'hush-1'}")
        .next(200, content, "Content-Type: application/zip");
    assertThat(gateway.refusal("api_get", save)).contains("gone");
    assertThat(gateway.refusal("api_get", save)).contains("holds a secret");
    assertThat(files.resolve("new")).isEmptyDirectory();
    assertThat(gateway.call("api_get", save).at("/body/sha256").asString())
        .isEqualTo(Sha256.of(content));
    assertThat(files.resolve("new/a.bin")).hasBinaryContent(content);
    assertThat(gateway.refusal("api_get", save)).contains("replaces nothing");
  }
}
