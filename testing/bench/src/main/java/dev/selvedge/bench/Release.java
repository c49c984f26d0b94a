package dev.selvedge.bench;

import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A version of Selvedge to time: this checkout, or the last release.
 *
 * @param launcher null for this checkout's
 */
public record Release(String name, @Nullable Path launcher) {
  public static final Release CURRENT = new Release("current", null);

  private static final String PREVIOUS = "0.2.0";
  private static final String PREVIOUS_COMMIT = "ae02960";

  /** Takes the release out of this repository's history; its launcher builds it when first run. */
  public static Release previous(BenchContext bench) throws Exception {
    Path folder =
        bench.fixture(
            "release-" + PREVIOUS,
            PREVIOUS_COMMIT,
            empty -> {
              Path archive = bench.scratch("release").resolve("source.tar");
              try {
                bench.time(
                    new ProcessBuilder(
                        "git",
                        "-C",
                        Checkout.root().toString(),
                        "archive",
                        "-o",
                        archive.toString(),
                        PREVIOUS_COMMIT));
              } catch (IOException _) {
                throw new BenchContext.MissingData(
                    "the git history with release " + PREVIOUS + " is absent.");
              }
              bench.time(
                  new ProcessBuilder("tar", "-xf", archive.toString(), "-C", empty.toString()));
              bench.time(new ProcessBuilder(empty.resolve("selvedge").toString(), "version"));
            });
    return new Release(PREVIOUS, folder.resolve("selvedge"));
  }

  public ProcessBuilder command(BenchContext bench, Path home, String... arguments) {
    ProcessBuilder command = bench.selvedge(home, arguments);
    if (launcher != null) {
      List<String> words = new ArrayList<>(command.command());
      words.set(0, launcher.toString());
      command.command(words);
    }
    return command;
  }

  /** The command that adds every dump in a folder. */
  public ProcessBuilder add(BenchContext bench, Path home, Path dumps) throws IOException {
    try (Stream<Path> files = Files.list(dumps)) {
      return command(
          bench,
          home,
          Stream.concat(Stream.of("skills", "add"), files.map(Path::toString).sorted())
              .toArray(String[]::new));
    }
  }
}
