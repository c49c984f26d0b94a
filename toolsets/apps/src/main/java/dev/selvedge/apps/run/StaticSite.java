package dev.selvedge.apps.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The workload that serves a {@code static} folder: its files, with no listing and no hidden file.
 */
public record StaticSite(Path root) {
  /** What Java's own table lacks. A browser refuses a module or a manifest of another type. */
  private static final Map<String, String> TYPES =
      Map.ofEntries(
          entry("mjs", "text/javascript"),
          entry("map", "application/json"),
          entry("webmanifest", "application/manifest+json"),
          entry("woff", "font/woff"),
          entry("woff2", "font/woff2"),
          entry("ttf", "font/ttf"),
          entry("otf", "font/otf"),
          entry("avif", "image/avif"),
          entry("ico", "image/x-icon"),
          entry("vtt", "text/vtt"),
          entry("ics", "text/calendar"),
          entry("rss", "application/rss+xml"),
          entry("atom", "application/atom+xml"));

  private static final Pattern HIDDEN = Pattern.compile("/\\.(?!well-known/)");
  private static final Pattern RANGE =
      Pattern.compile("bytes=(?:(\\d{1,18})-(\\d{1,18})?|-(\\d{1,18}))");

  static List<String> command(Path folder) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-Xmx64m",
        "-Dsun.net.httpserver.nodelay=true",
        "-cp",
        SupervisorControl.build(),
        StaticSite.class.getName(),
        folder.toString());
  }

  /** Takes the folder, and the port from {@code PORT}. */
  public static void main(String[] arguments) throws IOException {
    Path root = Path.of(arguments[0]);
    if (!Files.isDirectory(root)) {
      System.err.println(
          "The release has no folder "
              + root.getFileName()
              + " to serve. Check `static`, and what `build` makes.");
      System.exit(1);
    }
    new StaticSite(root.toRealPath()).serve(Integer.parseInt(System.getenv("PORT")));
  }

  HttpServer serve(int port) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1_024);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            answer(exchange);
          }
        });
    server.start();
    return server;
  }

  private void answer(HttpExchange exchange) throws IOException {
    Headers reply = exchange.getResponseHeaders();
    if (!exchange.getRequestMethod().matches("GET|HEAD")) {
      reply.set("Allow", "GET, HEAD");
      exchange.sendResponseHeaders(405, -1);
      return;
    }
    URI asked = exchange.getRequestURI();
    String path = asked.getPath();
    Optional<Path> file =
        path.endsWith("/") ? find(path + "index.html") : find(path).or(() -> find(path + ".html"));
    if (file.isPresent()) {
      sendFile(exchange, file.get());
    } else if (find(path + "/index.html").isPresent()) {
      reply.set(
          "Location",
          asked.getRawPath().replaceFirst("^/+", "/")
              + "/"
              + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery()));
      exchange.sendResponseHeaders(301, -1);
    } else {
      Optional<Path> page = find("/404.html");
      byte[] body =
          page.isPresent() ? Files.readAllBytes(page.get()) : "Not found\n".getBytes(UTF_8);
      reply.set("Content-Type", typeOf(page.isPresent() ? "404.html" : "404.txt"));
      if (begin(exchange, 404, body.length)) {
        exchange.getResponseBody().write(body);
      }
    }
  }

  /** A link is followed only to another file of the site. */
  private Optional<Path> find(String path) {
    try {
      Path file = Path.of(root + path);
      Path real = file.toRealPath();
      return Optional.of(file)
          .filter(
              _ ->
                  Files.isRegularFile(real)
                      && real.startsWith(root)
                      && !HIDDEN.matcher(path + "/" + root.relativize(real)).find());
    } catch (IOException | InvalidPathException _) {
      return Optional.empty();
    }
  }

  /** A browser must ask again each time, or it would not see a new release or a rollback. */
  private static void sendFile(HttpExchange exchange, Path file) throws IOException {
    Headers asked = exchange.getRequestHeaders();
    Headers reply = exchange.getResponseHeaders();
    long size = Files.size(file);
    String tag = "\"%x-%x\"".formatted(Files.getLastModifiedTime(file).toMillis(), size);
    reply.set("ETag", tag);
    reply.set("Cache-Control", "no-cache");
    reply.set("Accept-Ranges", "bytes");
    reply.set("Content-Type", typeOf(String.valueOf(file.getFileName())));
    if (requireNonNullElse(asked.getFirst("If-None-Match"), "").contains(tag)) {
      exchange.sendResponseHeaders(304, -1);
      return;
    }
    Matcher range = RANGE.matcher(requireNonNullElse(asked.getFirst("Range"), ""));
    boolean isPart =
        range.matches() && requireNonNullElse(asked.getFirst("If-Range"), tag).equals(tag);
    long from =
        !isPart
            ? 0
            : range.group(3) == null
                ? Long.parseLong(range.group(1))
                : Math.max(0, size - Long.parseLong(range.group(3)));
    long end =
        isPart && range.group(2) != null
            ? Math.min(size, Long.parseLong(range.group(2)) + 1)
            : size;
    if (isPart) {
      reply.set(
          "Content-Range", "bytes " + (from < end ? from + "-" + (end - 1) : "*") + "/" + size);
    }
    if (begin(exchange, !isPart ? 200 : from < end ? 206 : 416, Math.max(0, end - from))) {
      try (FileChannel source = FileChannel.open(file);
          WritableByteChannel body = Channels.newChannel(exchange.getResponseBody())) {
        while (from < Math.min(end, source.size())) {
          from += source.transferTo(from, end - from, body);
        }
      }
    }
  }

  /** Says whether a body is to follow. */
  private static boolean begin(HttpExchange exchange, int status, long length) throws IOException {
    boolean follows = length > 0 && exchange.getRequestMethod().equals("GET");
    exchange.getResponseHeaders().set("Content-Length", String.valueOf(length));
    exchange.sendResponseHeaders(status, follows ? length : -1);
    return follows;
  }

  private static String typeOf(String name) {
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    String type =
        TYPES.getOrDefault(
            extension,
            requireNonNullElse(
                URLConnection.guessContentTypeFromName("a." + extension),
                "application/octet-stream"));
    return type.startsWith("text/") ? type + "; charset=utf-8" : type;
  }
}
