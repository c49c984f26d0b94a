package dev.selvedge.bench;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Environment;
import dev.selvedge.io.file.Folders;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a suite works with: outside data, kept fixtures, a scratch folder and the launcher. */
public final class BenchContext implements AutoCloseable {
  /** Ends a suite that cannot run on this machine. */
  public static final class MissingData extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MissingData(String what) {
      super(what);
    }
  }

  /** Fills an empty folder. */
  @FunctionalInterface
  public interface Maker {
    void make(Path folder) throws Exception;
  }

  private final Path fixtures =
      Optional.ofNullable(System.getenv("SELVEDGE_BENCH_FIXTURES"))
          .map(folder -> Path.of(folder).toAbsolutePath())
          .orElse(Checkout.root().resolve("target/bench"));
  private final Path scratch = fixtures.resolve("scratch-" + ProcessHandle.current().pid());

  BenchContext() {}

  /** A file or folder under {@code ../shared}. */
  public Path shared(String path) {
    Path file = Checkout.root().resolveSibling("shared").resolve(path);
    if (!Files.exists(file)) {
      throw new MissingData("../shared/" + path + " is absent.");
    }
    return file;
  }

  /** A folder that is slow to make, kept between runs for as long as its stamp is the same. */
  public Path fixture(String name, String stamp, Maker maker) throws Exception {
    Path folder = fixtures.resolve(name);
    Path stampFile = fixtures.resolve(name + ".stamp");
    if (!Files.exists(stampFile) || !Files.readString(stampFile).equals(stamp)) {
      note("Making the fixture " + folder);
      Files.deleteIfExists(stampFile);
      Folders.delete(folder);
      maker.make(Files.createDirectories(folder));
      Files.writeString(stampFile, stamp);
    }
    return folder;
  }

  /** An empty folder that is removed when the suite ends. */
  public Path scratch(String name) {
    Folders.delete(scratch.resolve(name));
    return Folders.createPrivate(scratch.resolve(name));
  }

  /** The real {@code ./selvedge} on a home, with none of the user's settings. */
  public ProcessBuilder selvedge(Path home, String... arguments) {
    ProcessBuilder command =
        new Launcher(Folders.createPrivate(fixtures.resolve("user"))).command(arguments);
    command.environment().put("SELVEDGE_HOME", home.toString());
    Launcher.tuneAsForUsers(command);
    return command;
  }

  /** Selvedge's view of the machine when it runs inside the benchmark. */
  public Environment environment(Path home) {
    return Environment.isolatedIn(Folders.createPrivate(fixtures.resolve("user")))
        .with("SELVEDGE_HOME", home.toString());
  }

  /** Runs a program to its successful end, and returns the seconds that it took. */
  public double time(ProcessBuilder program) throws IOException, InterruptedException {
    Path errors = Folders.createPrivate(scratch).resolve("stderr");
    long start = System.nanoTime();
    Process process =
        program
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(errors.toFile())
            .start();
    if (process.waitFor() != 0) {
      throw new IOException(program.command() + " failed: " + Files.readString(errors));
    }
    return Timings.secondsSince(start);
  }

  /** Says on standard error what is going on. */
  public void note(String text) {
    System.err.println("bench: " + text);
  }

  /** Starts a table in the report. */
  public void table(String title, String... headers) {
    System.out.printf("%n%s%n%n", title);
    row((Object[]) headers);
    System.out.println("|---".repeat(headers.length) + "|");
  }

  /** Adds a row. Fractions are given to three places. */
  public void row(@Nullable Object... cells) {
    System.out.println(
        Arrays.stream(cells)
            .map(
                cell ->
                    cell instanceof Double number
                        ? String.format(Locale.ROOT, "%.3f", number)
                        : Objects.toString(cell, "-"))
            .collect(joining(" | ", "| ", " |")));
  }

  @Override
  public void close() {
    Folders.delete(scratch);
  }
}
