package dev.selvedge.bench;

import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Counts the lines of ordinary, published code in which redaction hides something. */
public final class RedactionBench {
  public static final Suite SUITE =
      new Suite(
          "redaction", "False hits of redaction on ordinary code", false, RedactionBench::run);

  private static final String MARK = "\uffff";

  private RedactionBench() {}

  private static void run(BenchContext bench) throws IOException {
    bench.table(
        "Lines in which something is hidden",
        "Code",
        "Lines",
        "Read as a file",
        "As a command's output");
    Path jdk = Path.of(System.getProperty("java.home"), "lib", "src.zip");
    if (!Files.exists(jdk)) {
      throw new BenchContext.MissingData("This JDK has no lib/src.zip.");
    }
    try (FileSystem sources = FileSystems.newFileSystem(jdk)) {
      count(bench, "The JDK's sources", sources.getPath("/"), ".java");
    }
    count(
        bench,
        "Python's standard library",
        printedBy("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"),
        ".py");
    count(
        bench,
        "npm and its dependencies",
        printedBy("npm", "root", "--global").resolve("npm"),
        ".js");
  }

  private static Path printedBy(String... command) {
    return Path.of(Run.of(new ProcessBuilder(command), "").success().strip());
  }

  /** Tests are left out, since they hold made-up secrets on purpose. */
  private static void count(BenchContext bench, String name, Path folder, String ending)
      throws IOException {
    long lines = 0;
    long asFile = 0;
    long asOutput = 0;
    try (Stream<Path> walk = Files.walk(folder)) {
      for (Path file : walk.filter(Files::isRegularFile).toList()) {
        String path = "/" + folder.relativize(file);
        if (path.endsWith(ending) && !path.matches(".*/(tests?|site-packages)/.*")) {
          String text = Texts.decode(Files.readAllBytes(file)).replace(MARK, "");
          lines += text.lines().count();
          asFile += marked(CredentialRedactor.replaceInFile(path, text, _ -> MARK));
          asOutput += marked(CredentialRedactor.replace(text, _ -> MARK));
        }
      }
    }
    bench.row(name, lines, asFile, asOutput);
  }

  private static long marked(String text) {
    return text.lines().filter(line -> line.contains(MARK)).count();
  }
}
