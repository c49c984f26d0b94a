package dev.selvedge.apps.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StaticSiteTest {
  private static final String CONTENT = "0123456789";
  private HttpServer server;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    Path root = Files.createDirectory(folder.resolve("public")).toRealPath();
    for (String name :
        List.of(
            "a.mjs",
            "a.WOFF2",
            "about.html",
            "docs/index.html",
            ".well-known/x",
            ".env",
            "../outside")) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), CONTENT);
    }
    Files.writeString(root.resolve("404.html"), "Our own page");
    Files.createSymbolicLink(root.resolve("out"), Path.of("../outside"));
    Files.createSymbolicLink(root.resolve("env"), Path.of(".env"));
    server = new StaticSite(root).serve(0);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private String get(String path, String header) throws IOException {
    return Servers.exchange(
        server.getAddress().getPort(), "GET " + path + " HTTP/1.0\r\n" + header + "\r\n\r\n");
  }

  @Test
  void filesComeAsABrowserNeedsThemAndHiddenOnesDoNot() throws IOException {
    assertThat(get("/a.mjs", "A: b")).contains("text/javascript; charset=utf-8", "no-cache");
    assertThat(get("/a.WOFF2", "A: b")).contains("font/woff2");
    assertThat(get("/docs?q=1", "A: b")).contains(" 301 ", "Location: /docs/?q=1");
    for (String path : List.of("/about", "/docs/", "/.well-known/x")) {
      assertThat(get(path, "A: b")).endsWith(CONTENT);
    }
    for (String path :
        List.of("/.env", "/env", "/out", "/%2e%2e/outside", "/.well-known/../.env", "/a%00")) {
      assertThat(get(path, "A: b")).contains(" 404 ").endsWith("Our own page");
    }
    String tag = get("/a.mjs", "A: b").replaceFirst("(?si).*etag: (\\S+).*", "$1");
    assertThat(get("/a.mjs", "If-None-Match: " + tag)).contains(" 304 ");
    assertThat(get("/a.mjs", "Range: bytes=2-\r\nIf-Range: \"earlier\"")).endsWith(CONTENT);
    assertThat(get("/a.mjs", "Range: bytes=-3")).endsWith("\n789");
  }

  @Test
  void aRangeGivesThoseOfItsBytesThatExist() {
    Property.check(
        50,
        random -> {
          int from = random.nextInt(12);
          int last = from + random.nextInt(12);
          assertThat(get("/a.mjs", "Range: bytes=" + from + "-" + last))
              .contains(from < 10 ? " 206 " : " 416 ")
              .endsWith("\r\n\r\n" + CONTENT.substring(Math.min(from, 10), Math.min(last + 1, 10)));
        });
  }
}
