package dev.selvedge.market.store;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.io.ByteArrayInputStream;
import java.net.URI;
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
final class S3Bucket {
  /** An object's bytes, and the tag that a conditional write must name. */
  static final class Stored {
    final byte[] bytes;
    final String tag;

    Stored(byte[] bytes, String tag) {
      this.bytes = bytes;
      this.tag = tag;
    }
  }

  private static final int MAX_OBJECT = Integer.MAX_VALUE - 8;

  private final Environment environment;
  private final String address;
  private final String region;
  private final AwsCredentialsIdentity identity;

  S3Bucket(String address, String region, Secrets secrets, Environment environment) {
    if (!address.matches("https?://[\\w.:\\[\\]-]+(/[\\w.-]+)*/?")) {
      throw ToolError.invalid("market.s3_url must look like https://host/bucket/prefix.");
    }
    this.address = address.endsWith("/") ? address : address + "/";
    this.region = region;
    this.environment = environment;
    this.identity =
        AwsCredentialsIdentity.create(
            secrets.require("market_s3_key_id"), secrets.require("market_s3_secret"));
  }

  Optional<Stored> get(String name) {
    Response reply = send(SdkHttpMethod.GET, name, new byte[0], Map.of());
    return reply.status() == 404
        ? Optional.empty()
        : Optional.of(new Stored(checked(reply).body(), reply.header("ETag")));
  }

  void put(String name, byte[] bytes) {
    checked(send(SdkHttpMethod.PUT, name, bytes, Map.of()));
  }

  /** Writes only if the object is still as it was seen, and says whether it was. */
  boolean replace(String name, byte[] bytes, Optional<Stored> seen) {
    Response reply =
        send(
            SdkHttpMethod.PUT,
            name,
            bytes,
            seen.map(it -> Map.of("If-Match", it.tag)).orElse(Map.of("If-None-Match", "*")));
    if (reply.status() == 412 || reply.status() == 409) {
      return false;
    }
    checked(reply);
    return true;
  }

  private Response send(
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
    // A store that compresses an object gives it a weak tag, which no conditional write matches.
    Http request =
        Http.request(environment, method.name(), uri.toString())
            .header("Accept-Encoding", "identity")
            .body("application/octet-stream", body)
            .idleTimeout(Duration.ofMinutes(2))
            .maxBytes(MAX_OBJECT);
    signed.forEachHeader(
        (header, values) -> {
          if (!header.equalsIgnoreCase("Host")) {
            request.header(header, values.getFirst());
          }
        });
    try {
      return request.send();
    } catch (HttpFailure e) {
      throw new ToolError(
          ErrorCode.NETWORK, "Could not reach " + address + ". Check market.s3_url.", e);
    }
  }

  private Response checked(Response reply) {
    if (!reply.isSuccess()) {
      throw new ToolError(
          ErrorCode.STORAGE,
          address
              + " answered HTTP "
              + reply.status()
              + ". Check that the bucket exists, market.s3_region, and the secrets market_s3_key_id"
              + " and market_s3_secret.");
    }
    return reply;
  }
}
