package dev.selvedge.dist;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lays out the packages. They hold the checkout's own launcher, and like a checkout keep the jars
 * in {@code builds/build-HASH}: the caches that speed up a start tell builds apart by that path.
 */
record Packager(Path checkout, Path jars, BillOfMaterials resolved) {
  static final String BILL = "sbom.cdx.json";
  static final String NOTICES = "THIRD-PARTY-NOTICES.txt";

  private static final List<String> AS_THEY_ARE =
      List.of("selvedge", "install.sh", "LICENSE", "README.md", "docs", "deploy", "examples");

  String version() {
    return resolved.version();
  }

  void forPlatform(Platform platform, Path folder) throws IOException {
    System.err.println("dist: packaging for " + platform.id() + ", with a Java runtime");
    BillOfMaterials bill = begin(folder, platform::isNamedIn);
    JavaRuntime runtime = new JavaRuntime(Path.of(System.getProperty("java.home")));
    for (String library : runtime.make(draft(folder).resolve("jre"))) {
      bill.add("library", library, "", "In jre/lib, as the JDK's distributor built it.");
    }
    bill.add(
            "platform",
            "OpenJDK",
            "GPL-2.0-only WITH Classpath-exception-2.0",
            "The Java runtime. Its licences and notices are in builds/*/jre/legal.")
        .put("version", Runtime.version().toString())
        .put("publisher", System.getProperty("java.vendor"))
        .putArray("externalReferences")
        .addObject()
        .put("type", "website")
        .put("url", "https://openjdk.org/projects/jdk-updates/");
    finish(folder, bill);

    // With this the archive is an npm package too, the one that the thin package depends on.
    ObjectNode manifest =
        Json.object()
            .put("name", npmName(platform))
            .put("version", version())
            .put("description", "Selvedge and its Java runtime, for " + platform.id())
            .put("license", "SEE LICENSE IN " + NOTICES);
    manifest.putArray("os").add(platform.system);
    manifest.putArray("cpu").add(platform.processor);
    Files.writeString(folder.resolve("package.json"), Json.pretty(manifest) + "\n");
  }

  void portable(Path folder) throws IOException {
    System.err.println("dist: packaging for any JDK 25");
    finish(folder, begin(folder, _ -> true));
    FolderCopies.copy(checkout.resolve("dist/selvedge.cmd"), folder.resolve("selvedge.cmd"));
  }

  void forNpm(Path folder) throws IOException {
    for (String file : List.of("dist/npm/selvedge.js", "dist/npm/README.md", "LICENSE")) {
      FolderCopies.copy(checkout.resolve(file), folder.resolve(Path.of(file).getFileName()));
    }
    ObjectNode manifest =
        (ObjectNode)
            Json.parse(Files.readString(checkout.resolve("dist/npm/package.json")), "package.json");
    ObjectNode dependencies = manifest.put("version", version()).putObject("optionalDependencies");
    for (Platform platform : Platform.values()) {
      dependencies.put(npmName(platform), version());
    }
    Files.writeString(folder.resolve("package.json"), Json.pretty(manifest) + "\n");
  }

  private static String npmName(Platform platform) {
    return "selvedge-" + platform.id();
  }

  private static Path draft(Path folder) {
    return folder.resolve("builds/draft");
  }

  private BillOfMaterials begin(Path folder, Predicate<String> wantedNatives) throws IOException {
    for (String path : AS_THEY_ARE) {
      FolderCopies.copy(checkout.resolve(path), folder.resolve(path));
    }
    for (String script : List.of("toolchain.sh", "aot.sh", "packaged.sh")) {
      FolderCopies.copy(
          checkout.resolve("dist/scripts").resolve(script),
          folder.resolve("scripts").resolve(script));
    }
    BillOfMaterials bill = resolved.copy();
    Path lib = Files.createDirectories(draft(folder).resolve("lib"));
    for (Path jar : FolderCopies.list(jars)) {
      Path copy = lib.resolve(jar.getFileName());
      Jars.trim(jar, copy, wantedNatives);
      bill.ship(copy);
    }
    bill.add(
        "machine-learning-model",
        "all-MiniLM-L6-v2",
        "Apache-2.0",
        "The sentence-transformers encoder, quantized, inside LangChain4j's jar of that name.");
    bill.add(
        "machine-learning-model",
        "selvedge-terms",
        "Apache-2.0",
        "The table of terms in selvedge-search, derived from all-MiniLM-L6-v2 and trained on public"
            + " skills; docs/ranking.md credits them.");
    return bill;
  }

  private static void finish(Path folder, BillOfMaterials bill) throws IOException {
    Path draft = draft(folder);
    bill.write(folder.resolve(BILL));
    Files.writeString(folder.resolve(NOTICES), LicenceNotices.of(bill, draft.resolve("lib")));
    // The bill holds each jar's hash, and the runtime's version.
    String name = "build-" + Sha256.of(folder.resolve(BILL)).substring(0, 16);
    Files.move(draft, draft.resolveSibling(name));
    Files.writeString(draft.resolveSibling("current"), name + "\n");
  }
}
