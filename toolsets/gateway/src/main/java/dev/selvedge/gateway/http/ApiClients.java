package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Http;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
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

  /** A renewed client certificate has another time of change. */
  private record Key(ApiConfig.Tls tls, long changed) {}

  private final Map<Key, Optional<SSLContext>> trusted = new ConcurrentHashMap<>();
  private final ToolsetContext context;

  public ApiClients(ToolsetContext context) {
    this.context = context;
  }

  final Map<String, AccessTokens.Grant> grants = new ConcurrentHashMap<>();

  Http request(String method, URI uri, ApiConfig.Tls tls) {
    if (!Addresses.isConfidential(uri)) {
      checkPrivate(uri.getHost(), resolve(uri.getHost()));
      // A proxy would see the credential, and may be outside the private network.
      return Http.direct(method, uri.toString());
    }
    Http request = Http.request(context.environment(), method, uri.toString());
    long changed = tls.client() == null ? 0 : new File(tls.client().file()).lastModified();
    return trusted
        .computeIfAbsent(new Key(tls, changed), _ -> trust(tls, context.secrets()))
        .map(request::trusting)
        .orElse(request);
  }

  static void checkPrivate(String host, List<InetAddress> addresses) {
    if (addresses.stream().anyMatch(Addresses::isPublic)) {
      throw ToolError.forbidden(
          host
              + " has an address on the open internet, and --plain-http holds only on a private"
              + " network. Nothing was sent. Use https, or its private address.");
    }
  }

  /** The JVM keeps the answer, so the connection that follows goes to the same addresses. */
  private static List<InetAddress> resolve(String host) {
    try {
      return List.of(InetAddress.getAllByName(host));
    } catch (UnknownHostException e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE, "There is no host " + host + ". Check its address.", e);
    }
  }

  /** Empty where the system's defaults apply. There is no way to trust everything. */
  public static Optional<SSLContext> trust(ApiConfig.Tls tls, Secrets secrets) {
    if (tls.sha256() == null && tls.caPem() == null && tls.client() == null) {
      return Optional.empty();
    }
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          tls.client() == null ? null : ClientKeys.read(tls.client(), secrets),
          tls.sha256() != null
              ? new TrustManager[] {new Pinned(tls.sha256())}
              : tls.caPem() == null ? null : authorities(tls.caPem()),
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
