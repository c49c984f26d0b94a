package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What the targets of {@code ./dev fuzz} share. A target is a class named {@code *FuzzTest} with a
 * {@code fuzzerTestOneInput} method. Its seeds, and every input that once broke it, lie in {@code
 * src/test/resources/fuzz/CLASS/}.
 */
public final class Fuzzing {
  private Fuzzing() {}

  /** Runs a target on each of its stored inputs. */
  public static void replay(Class<?> target, Consumer<byte[]> test) throws Exception {
    Path folder =
        Path.of(requireNonNull(target.getResource("/fuzz/" + target.getSimpleName())).toURI());
    try (Stream<Path> inputs = Files.list(folder)) {
      for (Path input : inputs.sorted().toList()) {
        try {
          test.accept(Files.readAllBytes(input));
        } catch (RuntimeException | AssertionError | StackOverflowError failure) {
          throw new AssertionError(input.getFileName() + ": " + failure, failure);
        }
      }
    }
  }

  /** An input as so many texts, parted by {@code ~~~}. Missing ones are empty. */
  public static List<String> parts(byte[] input, int count) {
    List<String> parts = new ArrayList<>(List.of(new String(input, UTF_8).split("~~~", count)));
    parts.addAll(Collections.nCopies(count - parts.size(), ""));
    return parts;
  }
}
