package dev.selvedge.market.store;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.http.HttpClients;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/**
 * Objects under one address of an S3-compatible store. Only the AWS SDK's signer is used, so no
 * credential chain exists that could ask a metadata service.
 */
final class Bucket implements AutoCloseable {
  /** An object's bytes, and the tag that a conditional write must name. */
  static final class Stored {
    final byte[] bytes;
    final String tag;

    Stored(byte[] bytes, String tag) {
      this.bytes = bytes;
      this.tag = tag;
    }
  }

  private final HttpClient client;
  private final String address;
  private final String region;
  private final AwsCredentialsIdentity identity;

  Bucket(String address, String region, Secrets secrets, Environment environment) {
    if (!address.matches("https?://[\\w.:\\[\\]-]+(/[\\w.-]+)*/?")) {
      throw ToolError.invalid("market.s3_url must look like https://host/bucket/prefix.");
    }
    this.address = address.endsWith("/") ? address : address + "/";
    this.region = region;
    this.client = HttpClients.of(environment).build();
    this.identity =
        AwsCredentialsIdentity.create(
            secrets.require("market_s3_key_id"), secrets.require("market_s3_secret"));
  }

  Optional<Stored> get(String name) {
    HttpResponse<byte[]> reply = send(SdkHttpMethod.GET, name, new byte[0], Map.of());
    return reply.statusCode() == 404
        ? Optional.empty()
        : Optional.of(
            new Stored(checked(reply).body(), reply.headers().firstValue("ETag").orElse("")));
  }

  void put(String name, byte[] bytes) {
    checked(send(SdkHttpMethod.PUT, name, bytes, Map.of()));
  }

  /** Writes only if the object is still as it was seen, and says whether it was. */
  boolean replace(String name, byte[] bytes, Optional<Stored> seen) {
    HttpResponse<byte[]> reply =
        send(
            SdkHttpMethod.PUT,
            name,
            bytes,
            seen.map(it -> Map.of("If-Match", it.tag)).orElse(Map.of("If-None-Match", "*")));
    if (reply.statusCode() == 412 || reply.statusCode() == 409) {
      return false;
    }
    checked(reply);
    return true;
  }

  private HttpResponse<byte[]> send(
      SdkHttpMethod method, String name, byte[] body, Map<String, String> headers) {
    URI uri = URI.create(address + name);
    SdkHttpRequest.Builder plain = SdkHttpRequest.builder().uri(uri).method(method);
    headers.forEach(plain::putHeader);
    SdkHttpRequest signed =
        AwsV4HttpSigner.create()
            .sign(
                it ->
                    it.identity(identity)
                        .request(plain.build())
                        .payload(() -> new ByteArrayInputStream(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
            .request();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .timeout(Duration.ofMinutes(2))
            .method(method.name(), HttpRequest.BodyPublishers.ofByteArray(body));
    signed.forEachHeader(
        (header, values) -> {
          if (!header.equalsIgnoreCase("Host")) {
            request.header(header, values.getFirst());
          }
        });
    try {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new ToolError(
          ErrorCode.NETWORK, "Could not reach " + address + ". Check market.s3_url.", e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  private HttpResponse<byte[]> checked(HttpResponse<byte[]> reply) {
    if (reply.statusCode() / 100 != 2) {
      throw new ToolError(
          ErrorCode.STORAGE,
          address
              + " answered HTTP "
              + reply.statusCode()
              + ". Check that the bucket exists, market.s3_region, and the secrets market_s3_key_id"
              + " and market_s3_secret.");
    }
    return reply;
  }

  @Override
  public void close() {
    client.close();
  }
}
