package dev.selvedge.apps.run;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpHandlers;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;

/**
 * The workload that serves a {@code static} folder: its files, with no listing and no hidden file.
 */
public final class StaticSite {
  private StaticSite() {}

  static List<String> command(Path folder) {
    String jar =
        Path.of(
                URI.create(
                    StaticSite.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
            .toString();
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Xmx64m",
        "-Dsun.net.httpserver.nodelay=true",
        "-cp",
        jar,
        StaticSite.class.getName(),
        folder.toString());
  }

  /** Takes the folder, and the port from {@code PORT}. */
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]).toRealPath();
    HttpHandler files = SimpleFileServer.createFileHandler(root);
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(
                InetAddress.getLoopbackAddress(), Integer.parseInt(System.getenv("PORT"))),
            1_024);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        HttpHandlers.handleOrElse(
            request -> isServed(root, request.getRequestURI().getPath()),
            files,
            HttpHandlers.of(404, Headers.of("Content-Type", "text/plain"), "Not found\n")));
    server.start();
  }

  private static boolean isServed(Path root, String path) {
    if (path.contains("/.") || path.indexOf('\0') >= 0) {
      return false;
    }
    Path file = Path.of(root + path);
    return Files.isRegularFile(Files.isDirectory(file) ? file.resolve("index.html") : file);
  }
}
