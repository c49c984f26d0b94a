package dev.selvedge.agent.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.runtime.Version;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;

/**
 * The library's HTTP, on the calling thread. Its own client drops the headers of a refusal, which
 * say how long to wait, and never gives up on a stream that has fallen silent.
 */
final class ModelHttpClient implements HttpClient, HttpClientBuilder {
  private static final Duration TO_CONNECT = Duration.ofSeconds(15);
  private static final int MAX_REPLY_BYTES = 16 << 20;
  private static final int MAX_STREAM_BYTES = 256 << 20;
  private static final int MAX_REFUSAL_BYTES = 64 << 10;

  private final Provider provider;
  private final String key;
  private final Duration silence;
  private final Environment environment;

  ModelHttpClient(Provider provider, String key, Duration silence, Environment environment) {
    this.provider = provider;
    this.key = key;
    this.silence = silence;
    this.environment = environment;
  }

  @Override
  public void execute(
      HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
    try {
      toHttp(request).stream(
          (head, body) -> {
            if (!head.isSuccess()) {
              throw RequestFailure.refused(
                  provider,
                  head.status(),
                  hideKey(new String(body.readNBytes(MAX_REFUSAL_BYTES), UTF_8)),
                  head.retryAfter(environment.clock().instant()).orElse(null));
            }
            listener.onOpen(
                SuccessfulHttpResponse.builder()
                    .statusCode(head.status())
                    .headers(Map.of())
                    .build());
            boolean isWhole =
                provider.wire() == Provider.Wire.CHAT
                    && head.header("Content-Type").startsWith("application/json");
            parser.parse(
                isWhole ? asOneEvent(body) : body, new StreamNormalizer(provider.wire(), listener));
            return head;
          });
      listener.onClose();
    } catch (HttpFailure e) {
      if (e.kind() == HttpFailure.Kind.BROKEN || e.kind() == HttpFailure.Kind.TOO_LARGE) {
        listener.onError(e);
        return;
      }
      throw e.kind() == HttpFailure.Kind.TIMEOUT
          ? RequestFailure.broken(
              ErrorCode.TIMEOUT,
              provider.name() + " did not answer in time.",
              "Try later, or raise model.timeout.")
          : RequestFailure.broken(
              ErrorCode.NETWORK,
              "Could not reach "
                  + provider.name()
                  + " at "
                  + provider.baseUrl()
                  + ": "
                  + hideKey(e.getMessage())
                  + ".",
              "Check that it is running, and the address.");
    }
  }

  @Override
  public SuccessfulHttpResponse execute(HttpRequest request) {
    throw new UnsupportedOperationException("Models are only ever streamed");
  }

  static void prepare(Provider provider, Environment environment) {
    Http.post(environment, provider.baseUrl()).connectTimeout(TO_CONNECT).prepare();
  }

  private static InputStream asOneEvent(InputStream reply) throws IOException {
    String text = Texts.read(reply, MAX_REPLY_BYTES, "The reply").strip();
    return new ByteArrayInputStream(
        (text.startsWith("{") ? "data: " + text.replace('\n', ' ') + "\n\n" : text + "\n\n")
            .getBytes(UTF_8));
  }

  String hideKey(String text) {
    return key.length() < 8 ? text : text.replace(key, CredentialRedactor.PLACEHOLDER);
  }

  private Http toHttp(HttpRequest request) {
    Http http =
        Http.post(environment, request.url())
            .body("application/json", request.body().getBytes(UTF_8));
    request.headers().forEach((name, values) -> http.header(name, String.join(", ", values)));
    return http.header("User-Agent", "selvedge/" + Version.CURRENT)
        .header("Accept", "text/event-stream, application/json")
        .connectTimeout(TO_CONNECT)
        .idleTimeout(silence)
        .maxBytes(MAX_STREAM_BYTES);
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
