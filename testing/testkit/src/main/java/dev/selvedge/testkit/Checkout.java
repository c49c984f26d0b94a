package dev.selvedge.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** The source tree under test, and what lies around it. */
public final class Checkout {
  private Checkout() {}

  public static Path root() {
    return Path.of(System.getProperty("selvedge.checkout", ".")).toAbsolutePath().normalize();
  }

  /** A file of outside test data. Where it is absent the test is skipped, with a notice. */
  public static Path shared(String path) {
    Path file = root().resolveSibling("shared").resolve(path);
    if (!Files.exists(file)) {
      skip("../shared/" + path + " is absent");
    }
    return file;
  }

  /** A program on the PATH. Where it is absent the test fails in CI and is skipped elsewhere. */
  public static Path program(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    need(found.isPresent(), name + " is not on the PATH");
    return found.orElseThrow();
  }

  /** Insists in CI on something that {@code .ci/run} sets up; elsewhere skips without it. */
  public static void need(boolean present, String whatIsMissing) {
    if (present) {
      return;
    }
    if (System.getenv("CI") != null) {
      throw new AssertionError(whatIsMissing + "; .ci/run should have set it up");
    }
    skip(whatIsMissing);
  }

  private static void skip(String reason) {
    System.err.println("NOTICE: a test is skipped because " + reason);
    Assumptions.abort(reason);
  }
}
