package dev.selvedge.runtime.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.exceptionfactory.jagged.RecipientStanzaReader;
import com.exceptionfactory.jagged.RecipientStanzaWriter;
import com.exceptionfactory.jagged.framework.stream.StandardDecryptingChannelFactory;
import com.exceptionfactory.jagged.framework.stream.StandardEncryptingChannelFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaReaderFactory;
import com.exceptionfactory.jagged.x25519.X25519RecipientStanzaWriterFactory;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;

/** Encrypts a stream in the age format, to X25519 recipients. */
final class AgeEncryption {
  private static final String MAGIC = "age-encryption.org/";

  private AgeEncryption() {}

  static OutputStream encrypting(OutputStream out, List<String> recipients) throws IOException {
    try {
      List<RecipientStanzaWriter> writers = new ArrayList<>();
      for (String recipient : recipients) {
        writers.add(X25519RecipientStanzaWriterFactory.newRecipientStanzaWriter(recipient.strip()));
      }
      return Channels.newOutputStream(
          new StandardEncryptingChannelFactory()
              .newEncryptingChannel(Channels.newChannel(out), writers));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      // The text is left out, since it may be a secret key given by mistake.
      throw ToolError.invalid(
          "A recipient must be an age public key, which starts with age1. `age-keygen` makes one.");
    }
  }

  static boolean isEncrypted(BufferedInputStream in) throws IOException {
    in.mark(MAGIC.length());
    String start = new String(in.readNBytes(MAGIC.length()), US_ASCII);
    in.reset();
    return start.equals(MAGIC);
  }

  static InputStream decrypting(InputStream in, Path identityFile) throws IOException {
    List<String> keys =
        Texts.read(identityFile, 1 << 16)
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("AGE-SECRET-KEY-"))
            .toList();
    try {
      List<RecipientStanzaReader> readers = new ArrayList<>();
      for (String key : keys) {
        readers.add(X25519RecipientStanzaReaderFactory.newRecipientStanzaReader(key));
      }
      return Channels.newInputStream(
          new StandardDecryptingChannelFactory()
              .newDecryptingChannel(Channels.newChannel(in), readers));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      throw new ToolError(
          ErrorCode.FORBIDDEN,
          identityFile
              + " holds no age key that opens this backup. Give the file that `age-keygen` wrote"
              + " for its recipient.");
    }
  }
}
