package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Downloads what a source is made of, following redirects, within limits of size and time. */
public record SourceDownloader(Environment environment, Progress progress) {
  private static final long MAX_DOWNLOAD = 8L << 30;
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);
  private static final Pattern QUERY_VALUE =
      Pattern.compile(
          "(?i)([?&])(?!(?:ref|ref_type|sha|at|branch|tag|path|format|version|raw|download|dl|inline|tab)=)([^=&#?\\s]*+=)?[^&#\\s]++");

  public static boolean isUrl(String location) {
    return location.regionMatches(true, 0, "http://", 0, 7)
        || location.regionMatches(true, 0, "https://", 0, 8);
  }

  /** An address that may be stored and shown. Any parameter of a query may be a signature. */
  public static String withoutSecrets(String address) {
    String plain = Addresses.withoutCredentials(address);
    int query = plain.contains("://") ? plain.indexOf('?') : -1;
    return query < 0
        ? plain
        : plain.substring(0, query)
            + QUERY_VALUE
                .matcher(plain.substring(query))
                .replaceAll("$1$2" + CredentialRedactor.PLACEHOLDER);
  }

  public byte[] read(String url, long limit) {
    return stream(
        url,
        request(url),
        limit,
        (head, body) -> {
          head.requireOk();
          return body.readAllBytes();
        });
  }

  /** A response of any status, to a request that {@code adjust} adds headers or limits to. */
  public Response get(String url, long limit, UnaryOperator<Http> adjust) {
    try {
      return adjust.apply(request(url)).maxBytes(limit).send();
    } catch (HttpFailure e) {
      throw explain(url, e);
    }
  }

  public Path download(String url, Path file) {
    try (OutputStream out = Files.newOutputStream(file)) {
      return stream(
          url,
          request(url),
          MAX_DOWNLOAD,
          (head, body) -> {
            head.requireOk();
            byte[] buffer = new byte[1 << 16];
            long done = 0;
            for (int read = body.read(buffer); read >= 0; read = body.read(buffer)) {
              out.write(buffer, 0, read);
              done += read;
              progress.report("Downloading, in MiB", done >> 20, 0);
              progress.checkCancelled();
            }
            return file;
          });
    } catch (IOException e) {
      throw ToolError.io("write " + file, e);
    }
  }

  /** Continues a file from where it ends, and says whether the server has it. */
  public boolean resume(String url, Path file) {
    long held = file.toFile().length();
    return stream(
        url,
        request(url).headers(held > 0 ? Map.of("Range", "bytes=" + held + "-") : Map.of()),
        MAX_DOWNLOAD,
        (head, body) -> {
          int status = head.status();
          if (status == 404 || status == 416) {
            return status == 416;
          }
          if (status != 206) {
            head.requireOk();
          }
          try (OutputStream out = new FileOutputStream(file.toFile(), status == 206)) {
            body.transferTo(out);
          }
          return true;
        });
  }

  private Http request(String url) {
    try {
      String login = new URI(url).getUserInfo();
      Http request =
          Http.get(environment, Addresses.withoutCredentials(url))
              .followRedirects()
              .idleTimeout(IDLE_TIMEOUT)
              .cancelledBy(progress);
      return login == null
          ? request
          : request.header(
              "Authorization",
              "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    } catch (URISyntaxException _) {
      throw invalid(url);
    }
  }

  private static <T> T stream(String url, Http request, long limit, Http.BodyReader<T> reader) {
    try {
      return request.maxBytes(limit).stream(reader);
    } catch (HttpFailure e) {
      throw explain(url, e);
    }
  }

  private static ToolError invalid(String url) {
    return ToolError.invalid(
        "'"
            + withoutSecrets(url)
            + "' is not a valid URL. Check it for spaces and stray characters.");
  }

  private static ToolError explain(String url, HttpFailure failure) {
    return switch (failure.kind()) {
      case INVALID -> invalid(url);
      case TOO_LARGE -> ToolError.tooLarge("The download is " + failure.getMessage() + ".");
      case UNKNOWN_HOST, UNREACHABLE, UNTRUSTED, TIMEOUT, BROKEN ->
          new ToolError(
              ErrorCode.NETWORK,
              "Could not download from "
                  + URI.create(Addresses.withoutCredentials(url)).getHost()
                  + " ("
                  + failure.getMessage()
                  + "). Check the address and the network, then try again.",
              failure);
    };
  }
}
