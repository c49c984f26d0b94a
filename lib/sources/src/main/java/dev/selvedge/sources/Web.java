package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.HttpClients;
import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** Downloads what a source is made of, within limits of size and patience. */
public final class Web {
  private static final long MAX_DOWNLOAD = 8L << 30;
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern USER_INFO =
      Pattern.compile("(?i)(https?://|://(?=[^/\\s:@]*+:))[^/\\s]*@");
  private static final Pattern QUERY_VALUE =
      Pattern.compile(
          "(?i)([?&])(?!(?:ref|ref_type|sha|at|branch|tag|path|format|version|raw|download|dl|inline|tab)=)([^=&#?\\s]*+=)?[^&#\\s]++");
  private static final Lazy<HttpClient> CLIENT =
      new Lazy<>(
          () ->
              HttpClients.of(Environment.ofThisProcess())
                  .followRedirects(HttpClient.Redirect.NORMAL)
                  .build());

  /** A reply of any status, with its body as text. */
  public record Reply(HttpResponse<?> response, String text) {}

  private final Progress progress;

  public Web(Progress progress) {
    this.progress = progress;
  }

  public static boolean isUrl(String location) {
    return location.regionMatches(true, 0, "http://", 0, 7)
        || location.regionMatches(true, 0, "https://", 0, 8);
  }

  public static String withoutCredentials(String text) {
    return USER_INFO.matcher(text).replaceAll("$1");
  }

  /** An address that may be stored and shown. Any parameter of a query may be a signature. */
  public static String withoutSecrets(String address) {
    String plain = withoutCredentials(address);
    int query = plain.contains("://") ? plain.indexOf('?') : -1;
    return query < 0
        ? plain
        : plain.substring(0, query)
            + QUERY_VALUE
                .matcher(plain.substring(query))
                .replaceAll("$1$2" + Credentials.PLACEHOLDER);
  }

  public byte[] read(String url, long limit) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    refuseUnlessOk(receive(request(url).build(), body, limit, _ -> {}));
    return body.toByteArray();
  }

  public Reply exchange(HttpRequest request, long limit) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    return new Reply(receive(request, body, limit, _ -> {}), Texts.decode(body.toByteArray()));
  }

  private HttpResponse<?> receive(
      HttpRequest request, OutputStream out, long limit, LongConsumer copied) {
    try {
      HttpResponse<InputStream> response = send(request);
      try (InputStream body = response.body()) {
        copy(
            body,
            out,
            limit,
            response.headers().firstValueAsLong("Content-Length").orElse(0),
            copied);
      }
      return response;
    } catch (IOException e) {
      throw unreachable(request.uri(), e);
    }
  }

  public Path download(String url, Path file) {
    try (OutputStream out = Files.newOutputStream(file)) {
      refuseUnlessOk(
          receive(
              request(url).build(),
              out,
              MAX_DOWNLOAD,
              done -> progress.report("Downloading, in MiB", done >> 20, 0)));
      return file;
    } catch (IOException e) {
      throw ToolError.io("write " + file, e);
    }
  }

  /** Continues a file from where it ends, and says whether the server has it. */
  public boolean resume(String url, Path file) {
    HttpRequest.Builder request = request(url);
    long held = file.toFile().length();
    if (held > 0) {
      request.header("Range", "bytes=" + held + "-");
    }
    try {
      HttpResponse<InputStream> response = send(request.build());
      try (InputStream body = response.body()) {
        int status = response.statusCode();
        if (status == 404 || status == 416) {
          return status == 416;
        }
        if (status != 206) {
          refuseUnlessOk(response);
        }
        try (OutputStream out = new FileOutputStream(file.toFile(), status == 206)) {
          copy(body, out, MAX_DOWNLOAD, 0, _ -> {});
        }
        return true;
      }
    } catch (IOException e) {
      throw unreachable(request.build().uri(), e);
    }
  }

  public static HttpRequest.Builder request(String url) {
    try {
      URI address = new URI(url);
      HttpRequest.Builder request =
          HttpRequest.newBuilder(new URI(withoutCredentials(url)))
              .timeout(PATIENCE)
              .header("User-Agent", "selvedge");
      return address.getUserInfo() == null
          ? request
          : request.header(
              "Authorization",
              "Basic " + Base64.getEncoder().encodeToString(address.getUserInfo().getBytes(UTF_8)));
    } catch (URISyntaxException | IllegalArgumentException _) {
      throw ToolError.invalid(
          "'"
              + withoutSecrets(url)
              + "' is not a valid URL. Check it for spaces and stray characters.");
    }
  }

  private static HttpResponse<InputStream> send(HttpRequest request) throws IOException {
    try {
      return CLIENT.get().send(request, HttpResponse.BodyHandlers.ofInputStream());
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  public static void refuseUnlessOk(HttpResponse<?> response) {
    String said =
        response.uri().getHost()
            + " answered "
            + response.statusCode()
            + " for "
            + response.uri().getRawPath()
            + ". ";
    switch (response.statusCode()) {
      case 200 -> {}
      case 401, 403 ->
          throw new ToolError(ErrorCode.UNAUTHENTICATED, said + "Check that you may read it.");
      case 404, 410 -> throw ToolError.notFound(said + "Check the address.");
      case 429 -> throw new ToolError(ErrorCode.RATE_LIMITED, said + "Try again later.");
      default -> throw new ToolError(ErrorCode.NETWORK, said + "Try again later.");
    }
  }

  /** A request's timeout ends with its headers, so a body that stalls is closed from outside. */
  private void copy(
      InputStream body, OutputStream out, long limit, long declared, LongConsumer copied)
      throws IOException {
    AtomicLong total = new AtomicLong();
    Thread watchdog = Thread.startVirtualThread(() -> closeWhenStalled(body, total));
    try {
      byte[] buffer = new byte[1 << 16];
      for (int read = body.read(buffer); read >= 0; read = body.read(buffer)) {
        if (Math.max(declared, total.addAndGet(read)) > limit) {
          throw ToolError.tooLarge("The download is over the limit of " + Units.bytes(limit) + ".");
        }
        out.write(buffer, 0, read);
        copied.accept(total.get());
        progress.checkCancelled();
      }
    } finally {
      watchdog.interrupt();
    }
  }

  private static void closeWhenStalled(InputStream body, AtomicLong total) {
    try {
      for (long seen = -1; seen != total.get(); Thread.sleep(PATIENCE)) {
        seen = total.get();
      }
      body.close();
    } catch (InterruptedException | IOException _) {
      // The download has ended, one way or another.
    }
  }

  private static ToolError unreachable(URI address, IOException cause) {
    return new ToolError(
        ErrorCode.NETWORK,
        "Could not download from "
            + address.getHost()
            + " ("
            + requireNonNullElse(cause.getMessage(), "no connection")
            + "). Check the address and the network, then try again.",
        cause);
  }
}
