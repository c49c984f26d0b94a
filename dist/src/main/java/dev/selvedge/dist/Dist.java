package dev.selvedge.dist;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Deflater;

/** Makes the files of a release. */
public final class Dist {
  private static final String USAGE =
      """
      Usage: ./dev dist [--output DIR] [--quick]
             ./dev dist --unpacked DIR
        --output DIR    where the archives go, in place of target/dist
        --quick         compress less, for trying things out
        --unpacked DIR  make only this platform's package, as a new folder
      """;

  private final Packager packager;
  private final int compression;

  private Dist(Packager packager, int compression) {
    this.packager = packager;
    this.compression = compression;
  }

  public static void main(String[] arguments) {
    try {
      run(List.of(arguments).iterator());
    } catch (ToolError | IOException e) {
      System.err.println("dist: " + (e instanceof ToolError ? e.getMessage() : e.toString()));
      System.exit(e instanceof ToolError ? 2 : 1);
    }
  }

  private static void run(Iterator<String> arguments) throws IOException {
    Path checkout = Path.of(System.getProperty("selvedge.checkout"));
    Path output = checkout.resolve("target/dist");
    boolean unpacked = false;
    int compression = Deflater.DEFAULT_COMPRESSION;
    while (arguments.hasNext()) {
      String option = arguments.next();
      switch (option) {
        case "--quick" -> compression = Deflater.NO_COMPRESSION;
        case "--output", "--unpacked" -> {
          if (!arguments.hasNext()) {
            throw ToolError.invalid(option + " needs a folder.");
          }
          output = Path.of(arguments.next()).toAbsolutePath();
          unpacked = option.equals("--unpacked");
        }
        case "--help", "-h" -> {
          System.out.print(USAGE);
          return;
        }
        default -> throw ToolError.invalid("There is no option " + option + ".\n" + USAGE);
      }
    }
    Packager packager =
        new Packager(
            checkout,
            Path.of(System.getProperty("selvedge.build"), "lib"),
            BillOfMaterials.read(checkout.resolve("core/cli/target/launcher/bom.json")));
    if (!unpacked) {
      new Dist(packager, compression).release(output);
    } else if (Files.exists(output)) {
      throw ToolError.conflict(output + " is there already. Name a new folder.");
    } else {
      packager.forPlatform(Platform.current(), output);
    }
  }

  /** Nothing appears in {@code output} until all is made, and the checksums come last. */
  private void release(Path output) throws IOException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(output), ".draft");
    try {
      Path made = Files.createDirectory(scratch.resolve("made"));
      Platform platform = Platform.current();
      String name = "selvedge-" + packager.version();

      Path folder = scratch.resolve(name + "-" + platform.id());
      packager.forPlatform(platform, folder);
      Archives.tar(folder, made.resolve(folder.getFileName() + ".tar.gz"), compression);
      Files.copy(folder.resolve(Packager.BILL), made.resolve(folder.getFileName() + ".cdx.json"));
      Files.copy(folder.resolve(Packager.NOTICES), made.resolve(Packager.NOTICES));

      folder = scratch.resolve(name + "-portable");
      packager.portable(folder);
      Archives.zip(folder, made.resolve(folder.getFileName() + ".zip"), compression);
      Files.copy(folder.resolve(Packager.BILL), made.resolve(folder.getFileName() + ".cdx.json"));

      folder = scratch.resolve("package");
      packager.forNpm(folder);
      Archives.tar(folder, made.resolve(name + "-npm.tgz"), Deflater.DEFAULT_COMPRESSION);

      StringBuilder sums = new StringBuilder();
      for (Path file : FolderCopies.list(made)) {
        sums.append(Sha256.of(file)).append("  ").append(file.getFileName()).append('\n');
        System.out.println(
            Files.move(
                file, output.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING));
      }
      System.out.println(Files.writeString(output.resolve("SHA256SUMS"), sums));
    } finally {
      Folders.delete(scratch);
    }
  }
}
