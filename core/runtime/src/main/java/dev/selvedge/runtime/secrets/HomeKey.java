package dev.selvedge.runtime.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.runtime.home.Home;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The 256-bit key of a home. Each purpose gets keys of its own, derived with HMAC-SHA-256. */
final class HomeKey {
  private static final String FORMAT = "selvedge-key-1:";
  private static final byte SEAL_VERSION = 1;
  private static final int KEY_BYTES = 32;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;

  private final byte[] key;

  HomeKey(Home home, Environment environment) {
    Path file = home.folder().resolve(Home.KEY_FILE);
    Optional<String> given = environment.variable(Home.KEY_VARIABLE);
    if (given.isEmpty() && !Files.exists(file)) {
      if (Files.isSymbolicLink(file)) {
        // A new key there would hide that the real one, perhaps on another disk, is missing.
        throw new ToolError(
            ErrorCode.STORAGE,
            file + " is a link that leads nowhere. Fix it, or remove it to get a new key.");
      }
      create(file);
    }
    this.key =
        parse(
            given.orElseGet(() -> Texts.read(file, 1024)).strip(),
            given.isPresent() ? Home.KEY_VARIABLE : file.toString());
  }

  private void create(Path file) {
    try (ProcessLock _ =
        ProcessLock.acquire(
            file.resolveSibling("config.lock"), "Waiting for the home's key", Progress.NONE)) {
      if (!Files.exists(file)) {
        AtomicFile.write(
            file,
            FORMAT + Base64.getEncoder().encodeToString(RandomTokens.bytes(KEY_BYTES)) + "\n");
      }
    }
  }

  private static byte[] parse(String line, String where) {
    if (!line.matches(FORMAT + "[A-Za-z0-9+/]{43}=")) {
      throw new ToolError(
          ErrorCode.STORAGE, where + " does not hold a home key. Restore it from a backup.");
    }
    return Base64.getDecoder().decode(line.substring(FORMAT.length()));
  }

  /** A version byte, a nonce and AES-GCM ciphertext, in URL-safe base64. */
  String seal(String purpose, String text) {
    byte[] nonce = RandomTokens.bytes(NONCE_BYTES);
    try {
      byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, purpose, nonce).doFinal(text.getBytes(UTF_8));
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(
              ByteBuffer.allocate(1 + NONCE_BYTES + encrypted.length)
                  .put(SEAL_VERSION)
                  .put(nonce)
                  .put(encrypted)
                  .array());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has AES-GCM", e);
    }
  }

  Optional<String> unseal(String purpose, String sealed) {
    try {
      byte[] bytes = Base64.getUrlDecoder().decode(sealed);
      int start = 1 + NONCE_BYTES;
      if (bytes.length < start + TAG_BITS / 8 || bytes[0] != SEAL_VERSION) {
        return Optional.empty();
      }
      return Optional.of(
          new String(
              cipher(Cipher.DECRYPT_MODE, purpose, Arrays.copyOfRange(bytes, 1, start))
                  .doFinal(bytes, start, bytes.length - start),
              UTF_8));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  String fingerprint(String purpose, String text) {
    return HexFormat.of().formatHex(hmac(hmac(key, "fingerprint:" + purpose), text));
  }

  private Cipher cipher(int mode, String purpose, byte[] nonce) throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(hmac(key, "seal:" + purpose), "AES"),
        new GCMParameterSpec(TAG_BITS, nonce));
    return cipher;
  }

  private static byte[] hmac(byte[] key, String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(key, "HmacSHA256"));
      return mac.doFinal(text.getBytes(UTF_8));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java platform has HMAC-SHA-256", e);
    }
  }
}
