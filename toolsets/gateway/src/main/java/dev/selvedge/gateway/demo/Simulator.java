package dev.selvedge.gateway.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Subprocess;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Serves a {@link SimulatedNetwork} over TLS, with a self-signed certificate and a key of its own.
 */
public final class Simulator implements AutoCloseable {
  private static final String BASE = "/gms/rest";
  private static final String STORE_PASSWORD = "simulator";

  private final String key = UUID.randomUUID().toString();
  private final Map<String, SimulatedEndpoint> endpoints = new LinkedHashMap<>();
  private final HttpsServer server;
  private final String certificate;

  /** Port 0 takes any free one. */
  public Simulator(int port, Clock clock) {
    SimulatedNetwork.endpoints(clock)
        .forEach(endpoint -> endpoints.put(endpoint.method() + " " + endpoint.path(), endpoint));
    try {
      KeyStore store = selfSigned();
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, STORE_PASSWORD.toCharArray());
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(keys.getKeyManagers(), null, null);
      certificate =
          Base64.getEncoder().encodeToString(store.getCertificate("simulator").getEncoded());
      server =
          HttpsServer.create(
              new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0, BASE, this::answer);
      server.setHttpsConfigurator(new HttpsConfigurator(tls));
      server.start();
    } catch (IOException | GeneralSecurityException e) {
      throw new ToolError(
          ErrorCode.CONFLICT,
          "The simulator could not start ("
              + e.getMessage()
              + "). If its port is taken, choose another.",
          e);
    }
  }

  public String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  public String key() {
    return key;
  }

  public String fingerprint() {
    return Sha256.of(Base64.getDecoder().decode(certificate));
  }

  public String certificatePem() {
    return "-----BEGIN CERTIFICATE-----\n" + certificate + "\n-----END CERTIFICATE-----\n";
  }

  private synchronized void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().substring(BASE.length());
    SimulatedEndpoint endpoint = endpoints.get(exchange.getRequestMethod() + " " + path);
    int status = 200;
    Object reply;
    try {
      if (!key.equals(exchange.getRequestHeaders().getFirst("X-Auth-Token"))) {
        throw new ToolError(ErrorCode.UNAUTHENTICATED, "Unable to validate the key");
      }
      String body = Texts.read(exchange.getRequestBody(), 1 << 20, "The body");
      reply =
          path.equals("/apiDocs")
              ? spec()
              : Optional.ofNullable(endpoint)
                  .orElseThrow(() -> ToolError.notFound("No such resource"))
                  .answer()
                  .apply(
                      new SimulatedEndpoint.Asked(
                          query(exchange.getRequestURI()),
                          body.isEmpty() ? Json.object() : Json.parse(body, "The body")));
    } catch (ToolError e) {
      status = e.code().httpStatus();
      reply = Map.of("error", e.getMessage());
    }
    byte[] bytes = Json.compact(reply).getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, bytes.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(bytes);
    }
  }

  private static JsonNode query(URI uri) {
    ObjectNode query = Json.object();
    Pattern.compile("([^&=]+)=([^&]*)")
        .matcher(requireNonNullElse(uri.getRawQuery(), ""))
        .results()
        .forEach(pair -> query.put(pair.group(1), URLDecoder.decode(pair.group(2), UTF_8)));
    return query;
  }

  private JsonNode spec() {
    ObjectNode spec = Json.object().put("openapi", "3.0.0");
    spec.putObject("info").put("title", "Simulated EdgeConnect Orchestrator").put("version", "9.7");
    for (SimulatedEndpoint endpoint : endpoints.values()) {
      ObjectNode operation =
          spec.withObjectProperty("paths")
              .withObjectProperty(endpoint.path())
              .putObject(endpoint.method().toLowerCase(Locale.ROOT))
              .put("summary", endpoint.summary());
      endpoint
          .parameters()
          .forEach(
              name ->
                  operation
                      .withArrayProperty("parameters")
                      .addObject()
                      .put("name", name.replace("*", ""))
                      .put("in", "query")
                      .put("required", name.endsWith("*"))
                      .putObject("schema")
                      .put("type", "string"));
      if (endpoint.method().equals("POST")) {
        operation.putObject("requestBody").putObject("content").putObject("application/json");
      }
    }
    return spec;
  }

  /** The JDK offers no API for making a certificate, only this tool. */
  private static KeyStore selfSigned() throws IOException, GeneralSecurityException {
    Path folder = Files.createTempDirectory("selvedge-simulator");
    try {
      File file = folder.resolve("keys.p12").toFile();
      Subprocess keytool =
          Subprocess.of(
              Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
              "-genkeypair",
              "-alias",
              "simulator",
              "-keyalg",
              "EC",
              "-dname",
              "CN=Selvedge simulator",
              "-ext",
              "san=ip:127.0.0.1",
              "-keystore",
              file.toString(),
              "-storepass",
              STORE_PASSWORD);
      if (!keytool.run(Duration.ofMinutes(1), Progress.NONE).succeeded()) {
        throw new IOException("keytool failed");
      }
      return KeyStore.getInstance(file, STORE_PASSWORD.toCharArray());
    } finally {
      Folders.delete(folder);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
