package dev.selvedge.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Proxies;
import dev.selvedge.io.http.RetryAfter;
import dev.selvedge.runtime.Version;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The library's HTTP, on the calling thread. Its own client drops the headers of a refusal, which
 * say how long to wait, and never gives up on a stream that has fallen silent.
 */
final class Transport implements HttpClient, HttpClientBuilder {
  private static final Duration TO_CONNECT = Duration.ofSeconds(15);
  private static final int MAX_REPLY_BYTES = 16 << 20;
  private static final int MAX_REFUSAL_BYTES = 64 << 10;

  private final Provider provider;
  private final String key;
  private final Duration silence;
  private final Environment environment;

  Transport(Provider provider, String key, Duration silence, Environment environment) {
    this.provider = provider;
    this.key = key;
    this.silence = silence;
    this.environment = environment;
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    try {
      HttpURLConnection connection = send(request);
      int status = connection.getResponseCode();
      if (status / 100 != 2) {
        throw refusal(connection, status);
      }
      try (InputStream stream = connection.getInputStream()) {
        listener.onOpen(
            SuccessfulHttpResponse.builder().statusCode(status).headers(Map.of()).build());
        boolean isWhole =
            provider.wire() == Provider.Wire.CHAT
                && String.valueOf(connection.getContentType()).startsWith("application/json");
        parser.parse(isWhole ? asOneEvent(stream) : stream, new Mending(provider.wire(), listener));
      }
      listener.onClose();
    } catch (SocketTimeoutException _) {
      throw Setback.broken(
          ErrorCode.TIMEOUT,
          provider.name() + " did not answer in time.",
          "Try later, or raise model.timeout.");
    } catch (IOException | IllegalArgumentException e) {
      String why =
          e instanceof UnknownHostException
              ? "no such host"
              : requireNonNullElse(e.getMessage(), "the connection failed");
      throw Setback.broken(
          ErrorCode.NETWORK,
          "Could not reach "
              + provider.name()
              + " at "
              + provider.baseUrl()
              + ": "
              + hideKey(why)
              + ".",
          "Check that it is running, and the address.");
    }
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    throw new UnsupportedOperationException("Models are only ever streamed");
  }

  private static InputStream asOneEvent(InputStream reply) throws IOException {
    String text = Texts.read(reply, MAX_REPLY_BYTES, "The reply").strip();
    return new ByteArrayInputStream(
        (text.startsWith("{") ? "data: " + text.replace('\n', ' ') + "\n\n" : text + "\n\n")
            .getBytes(UTF_8));
  }

  String hideKey(String text) {
    return key.length() < 8 ? text : text.replace(key, Credentials.PLACEHOLDER);
  }

  private HttpURLConnection send(HttpRequest request) throws IOException {
    URI address = URI.create(request.url());
    HttpURLConnection connection =
        (HttpURLConnection)
            address.toURL().openConnection(new Proxies(environment).select(address).getFirst());
    // A redirect would carry the key to whatever host it names.
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout((int) TO_CONNECT.toMillis());
    connection.setReadTimeout((int) Math.clamp(silence.toMillis(), 1, Integer.MAX_VALUE));
    connection.setRequestMethod("POST");
    request
        .headers()
        .forEach(
            (name, values) -> values.forEach(value -> connection.addRequestProperty(name, value)));
    connection.setRequestProperty("User-Agent", "selvedge/" + Version.CURRENT);
    connection.setRequestProperty("Accept", "text/event-stream, application/json");
    connection.setDoOutput(true);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(request.body().getBytes(UTF_8));
    }
    return connection;
  }

  private ToolError refusal(HttpURLConnection connection, int status) throws IOException {
    try (InputStream body =
        requireNonNullElse(connection.getErrorStream(), InputStream.nullInputStream())) {
      return Setback.refused(
          provider,
          status,
          hideKey(new String(body.readNBytes(MAX_REFUSAL_BYTES), UTF_8)),
          retryAfter(connection));
    }
  }

  private @Nullable Duration retryAfter(HttpURLConnection connection) {
    return RetryAfter.read(
            requireNonNullElse(connection.getHeaderField(RetryAfter.HEADER), ""),
            environment.clock().instant())
        .orElse(null);
  }

  @Override
  public Duration connectTimeout() {
    return TO_CONNECT;
  }

  @Override
  public HttpClientBuilder connectTimeout(Duration ignored) {
    return this;
  }

  @Override
  public Duration readTimeout() {
    return silence;
  }

  @Override
  public HttpClientBuilder readTimeout(Duration ignored) {
    return this;
  }

  @Override
  public HttpClient build() {
    return this;
  }
}
