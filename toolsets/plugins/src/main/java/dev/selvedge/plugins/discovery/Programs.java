package dev.selvedge.plugins.discovery;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What every plugin's process starts from. */
public final class Programs {
  /** What programs need in order to start at all. None of them holds a key. */
  private static final Set<String> HARMLESS =
      Set.of(
          "PATH",
          "HOME",
          "USER",
          "LOGNAME",
          "LANG",
          "LC_ALL",
          "LC_CTYPE",
          "TZ",
          "TMPDIR",
          "SSL_CERT_FILE",
          "SSL_CERT_DIR",
          "PYENV_ROOT",
          "PYENV_VERSION");

  private Programs() {}

  /** A command that inherits nothing of our environment but the harmless variables. */
  public static ProcessBuilder scrubbed(Environment environment, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
    builder.environment().clear();
    HARMLESS.forEach(
        name ->
            environment.variable(name).ifPresent(value -> builder.environment().put(name, value)));
    return builder;
  }

  public static String resource(String path) {
    try (InputStream stream =
        requireNonNull(Programs.class.getResourceAsStream("/dev/selvedge/plugins/" + path))) {
      return Texts.decode(stream.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
