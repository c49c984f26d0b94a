package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compares generated text with its committed copy, or rewrites that copy when asked to. */
final class Snapshots {
  static final boolean ACCEPTING = System.getenv("SELVEDGE_ACCEPT_SNAPSHOTS") != null;
  static final String ADVICE =
      "If the change is meant and breaks no caller, accept it with ./dev snapshots";

  private Snapshots() {}

  static void check(String path, String text) throws IOException {
    Path file = Checkout.root().resolve(path);
    if (ACCEPTING) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, text);
    }
    assertThat(file).as(ADVICE).usingCharset(UTF_8).hasContent(text);
  }
}
