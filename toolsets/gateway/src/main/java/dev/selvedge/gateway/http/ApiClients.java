package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.io.http.Http;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** What outlives one call: trusted certificates and OAuth access tokens. */
public final class ApiClients {
  record AccessToken(String value, Instant grantedAt, Duration life) {}

  private final Map<ApiConfig.Tls, Optional<SSLContext>> trusted = new ConcurrentHashMap<>();
  private final Environment environment;

  public ApiClients(Environment environment) {
    this.environment = environment;
  }

  final Map<String, AccessToken> accessTokens = new ConcurrentHashMap<>();

  Http request(String method, URI uri, ApiConfig.Tls tls) {
    Http request = Http.request(environment, method, uri.toString());
    return trusted.computeIfAbsent(tls, ApiClients::trust).map(request::trusting).orElse(request);
  }

  /** Empty where the system's authorities apply. There is no way to trust everything. */
  public static Optional<SSLContext> trust(ApiConfig.Tls tls) {
    if (tls.sha256() == null && tls.caPem() == null) {
      return Optional.empty();
    }
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          null,
          tls.sha256() != null
              ? new TrustManager[] {new Pinned(tls.sha256())}
              : authorities(requireNonNull(tls.caPem())),
          null);
      return Optional.of(context);
    } catch (GeneralSecurityException | IOException e) {
      throw new ToolError(
          ErrorCode.VALIDATION, "The CA bundle holds no readable certificate. Give a PEM file.", e);
    }
  }

  private static TrustManager[] authorities(String pem)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate certificate :
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
      store.setCertificateEntry("ca-" + store.size(), certificate);
    }
    if (store.size() == 0) {
      throw new CertificateException("none");
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  /** Trusts exactly one certificate, whatever names and dates it bears. */
  private static final class Pinned extends X509ExtendedTrustManager {
    private final String sha256;

    Pinned(String sha256) {
      this.sha256 = sha256;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      String presented = Sha256.of(chain[0].getEncoded());
      if (!presented.equals(sha256)) {
        throw new CertificateException("its fingerprint is " + presented + ", not the pinned one");
      }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
        throws CertificateException {
      checkServerTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
        throws CertificateException {
      checkServerTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType)
        throws CertificateException {
      throw new CertificateException("This is a client");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
        throws CertificateException {
      checkClientTrusted(chain, authType);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
        throws CertificateException {
      checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
