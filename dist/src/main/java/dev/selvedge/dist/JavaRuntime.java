package dev.selvedge.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Makes a runtime that stands on its own out of a JDK. */
record JavaRuntime(Path jdk) {
  /** A list, since jdeps would add a desktop for library code that is never run. */
  static final List<String> MODULES =
      List.of(
          "java.base",
          "java.logging",
          "java.naming",
          "java.net.http",
          "java.security.jgss",
          "java.sql",
          "java.xml",
          "jdk.charsets",
          "jdk.httpserver",
          "jdk.jfr",
          "jdk.management",
          "jdk.net",
          "jdk.unsupported",
          "jdk.zipfs");

  /** What a copied JDK can do without: sources, the desktop, debuggers and spare class archives. */
  private static final Pattern UNUSED =
      Pattern.compile(
          "src\\.zip|ct\\.sym|.*\\.(jsa|debuginfo|diz)|lib(j?awt.*|fontmanager|freetype|javajpeg"
              + "|jsound|lcms|mlib_image|splashscreen|saproc|osxapp|osxui)\\.(so|dylib)");

  private static final Pattern LINKED = Pattern.compile("(\\S+) => (/.*) \\(0x");
  private static final Pattern OF_THE_SYSTEM = Pattern.compile("(/usr)?/lib(64)?/.*");

  /** Returns the names of the libraries that it had to bring along from outside the JDK. */
  SortedSet<String> make(Path folder) throws IOException {
    if (canLink()) {
      run(
          jdk.resolve("bin/jlink").toString(),
          "-J-XX:+UseSerialGC",
          "-J-XX:TieredStopAtLevel=1",
          "--add-modules=" + String.join(",", MODULES),
          "--no-header-files",
          "--no-man-pages",
          "--output=" + folder);
    } else {
      System.err.println(
          "dist: the JDK in "
              + jdk
              + " cannot run jlink, so all its modules are kept, at about 100 MB more. To trim"
              + " them, set SELVEDGE_JDK to another, such as Temurin.");
      copy(folder);
    }
    SortedSet<String> borrowed = bringOutsideLibraries(folder);
    // The hook's class archive builds on this one. jlink would make four, for other heaps too.
    run(folder.resolve("bin/java").toString(), "-Xshare:dump");
    return borrowed;
  }

  private boolean canLink() throws IOException {
    return Files.isDirectory(jdk.resolve("jmods"))
        || run(jdk.resolve("bin/jlink").toString(), "-J-Duser.language=en", "--help")
            .contains("run-time image enabled");
  }

  private void copy(Path folder) throws IOException {
    for (String part : List.of("bin/java", "bin/keytool", "conf", "legal", "lib", "release")) {
      FolderCopies.copy(jdk.resolve(part), folder.resolve(part));
    }
    for (Path file : FolderCopies.files(folder.resolve("lib"))) {
      if (UNUSED.matcher(file.getFileName().toString()).matches()) {
        Folders.delete(file);
      }
    }
  }

  /** Some JDKs, such as conda's, link to a zlib and a C++ library that lie around them. */
  private SortedSet<String> bringOutsideLibraries(Path folder) throws IOException {
    SortedSet<String> borrowed = new TreeSet<>();
    if (!System.getProperty("os.name").equals("Linux")) {
      return borrowed;
    }
    List<String> ldd = new ArrayList<>(List.of("ldd"));
    for (Path file : FolderCopies.files(folder)) {
      if (file.toString().endsWith(".so")) {
        ldd.add(jdk.resolve(folder.relativize(file)).toString());
      }
    }
    Path inside = jdk.toRealPath();
    for (var link : LINKED.matcher(run(ldd.toArray(String[]::new))).results().toList()) {
      Path library = Path.of(link.group(2)).toRealPath();
      if (!library.startsWith(inside)
          && !OF_THE_SYSTEM.matcher(library.toString()).matches()
          && borrowed.add(link.group(1))) {
        Files.copy(library, folder.resolve("lib").resolve(link.group(1)));
      }
    }
    return borrowed;
  }

  private static String run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw ToolError.invalid(
          command[0] + " failed. Set SELVEDGE_JDK to try another JDK. It said:\n" + output);
    }
    return output;
  }
}
