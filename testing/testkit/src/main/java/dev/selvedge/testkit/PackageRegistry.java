package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** An npm registry and a Maven repository on loopback, which serve what a test puts there. */
public final class PackageRegistry implements AutoCloseable {
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  public PackageRegistry() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().getPath();
            requests.add(path);
            byte[] body = files.get(path);
            exchange.sendResponseHeaders(body == null ? 404 : 200, body == null ? -1 : body.length);
            if (body != null) {
              exchange.getResponseBody().write(body);
            }
          }
        });
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public List<String> requests() {
    return List.copyOf(requests);
  }

  public void put(String path, String text) {
    files.put(path, text.getBytes(UTF_8));
  }

  /** Publishes version 1.0.0 of a package with one module, to be fetched through {@code host}. */
  public void putNpmPackage(String host, String name, String code, Path scratch)
      throws IOException {
    Path folder = Files.createDirectories(scratch.resolve("package"));
    String manifest = "\"name\": \"" + name + "\", \"version\": \"1.0.0\"";
    Files.writeString(folder.resolve("package.json"), "{" + manifest + "}");
    Files.writeString(folder.resolve("index.js"), code);
    Run.of(
            new ProcessBuilder("tar", "czf", "package.tgz", "package").directory(scratch.toFile()),
            "")
        .success();
    files.put("/" + name + ".tgz", Files.readAllBytes(scratch.resolve("package.tgz")));
    put(
        "/" + name,
        """
        {"name": "%s", "dist-tags": {"latest": "1.0.0"},
         "versions": {"1.0.0": {%s, "dist": {"tarball": "http://%s:%d/%s.tgz"}}}}
        """
            .formatted(name, manifest, host, port(), name));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
