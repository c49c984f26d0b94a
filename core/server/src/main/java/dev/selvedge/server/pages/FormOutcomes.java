package dev.selvedge.server.pages;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.server.access.ExpiringValueStore;
import dev.selvedge.server.http.Exchange;
import java.text.ParseException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;

/**
 * Keeps each form's outcome where every replica finds it. An outcome may hold a new key, so it is
 * encrypted with its sender's credential, of which the server stores only a hash.
 */
public record FormOutcomes(ExpiringValueStore values) {
  private static final Duration LIFE = Duration.ofHours(1);

  /** One sending of a form, which only its sender can look up. */
  record Id(String text, String credential) {
    static Id of(Exchange exchange, String text) {
      return new Id(text, exchange.bearerToken().or(exchange::cookie).orElse(""));
    }

    private String derive(String purpose) {
      return Sha256.of(purpose + " " + text + " " + credential);
    }

    private byte[] key() {
      return HexFormat.of().parseHex(derive("key"));
    }

    private String name(String purpose) {
      return "form " + derive(purpose);
    }
  }

  /** True for the first to ask, who then does the work. */
  boolean claim(Id id, FormOutcome outcome) {
    return values.putIfAbsent(id.name("outcome"), encrypt(id, outcome), LIFE);
  }

  void put(Id id, FormOutcome outcome) {
    values.put(id.name("outcome"), encrypt(id, outcome), LIFE);
  }

  Optional<FormOutcome> find(Id id) {
    return values.get(id.name("outcome")).map(stored -> decrypt(id, stored));
  }

  /** True once, or once more after {@link #markUnseen}. */
  boolean markSeen(Id id) {
    return values.putIfAbsent(id.name("seen"), "", LIFE);
  }

  void markUnseen(Id id) {
    values.remove(id.name("seen"));
  }

  void cancel(Id id) {
    values.put(id.name("cancelled"), "", LIFE);
  }

  boolean isCancelled(Id id) {
    return values.get(id.name("cancelled")).isPresent();
  }

  private static String encrypt(Id id, FormOutcome outcome) {
    JWEObject sealed =
        new JWEObject(
            new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM),
            new Payload(Json.compact(outcome)));
    try {
      sealed.encrypt(new DirectEncrypter(id.key()));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return sealed.serialize();
  }

  private static FormOutcome decrypt(Id id, String stored) {
    try {
      JWEObject sealed = JWEObject.parse(stored);
      sealed.decrypt(new DirectDecrypter(id.key()));
      return Json.read(sealed.getPayload().toString(), FormOutcome.class);
    } catch (JOSEException | ParseException e) {
      throw new IllegalStateException(e);
    }
  }
}
