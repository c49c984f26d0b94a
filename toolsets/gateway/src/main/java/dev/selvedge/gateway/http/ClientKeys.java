package dev.selvedge.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Secrets;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.config.ApiConfig;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** Reads a client certificate and its key, from PEM files or a PKCS#12 one. */
final class ClientKeys {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----");
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([\\w+/=\\s]++)-----END");

  private ClientKeys() {}

  static KeyManager[] read(ApiConfig.ClientCertificate client, Secrets secrets) {
    char[] password =
        (client.password() == null ? "" : secrets.require(client.password()).strip()).toCharArray();
    try (InputStream in = Files.newInputStream(Path.of(client.file()))) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      String text = new String(bytes, UTF_8);
      KeyStore store = KeyStore.getInstance("PKCS12");
      if (text.contains("-----BEGIN")) {
        String certificates =
            CERTIFICATE.matcher(text).results().map(MatchResult::group).collect(joining("\n"));
        Certificate[] chain =
            CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(certificates.getBytes(UTF_8)))
                .toArray(Certificate[]::new);
        if (chain.length == 0) {
          throw new CertificateException("it holds no certificate");
        }
        PublicKey open = chain[0].getPublicKey();
        byte[] key =
            pkcs8(
                client.keyFile() == null ? text : Texts.read(Path.of(client.keyFile()), MAX_BYTES),
                open);
        store.load(null, null);
        store.setKeyEntry(
            "client",
            KeyFactory.getInstance(open.getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(key)),
            password,
            chain);
      } else {
        store.load(new ByteArrayInputStream(bytes), password);
      }
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, password);
      return factory.getKeyManagers();
    } catch (NoSuchFileException e) {
      throw ToolError.io("read the client certificate " + client.file(), e);
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "The client certificate "
              + client.file()
              + " cannot be used ("
              + e.getMessage()
              + "). Give PEM files with an unencrypted key (--client-key), or a PKCS#12 file and"
              + " --client-password.",
          e);
    }
  }

  /** Java reads only PKCS#8, which is an RSA or EC key after the name of its algorithm. */
  private static byte[] pkcs8(String pem, PublicKey open) throws GeneralSecurityException {
    Matcher found = KEY.matcher(pem);
    if (!found.find()) {
      throw new GeneralSecurityException("no unencrypted private key was found");
    }
    byte[] key = Base64.getMimeDecoder().decode(found.group(2));
    if (found.group(1) == null) {
      return key;
    }
    byte[] info = open.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    int algorithm = 2 + info[start + 1];
    int length = 3 + algorithm + 4 + key.length;
    return ByteBuffer.allocate(4 + length)
        .putShort((short) 0x3082)
        .putShort((short) length)
        .put(new byte[] {2, 1, 0})
        .put(info, start, algorithm)
        .putShort((short) 0x0482)
        .putShort((short) key.length)
        .put(key)
        .array();
  }
}
