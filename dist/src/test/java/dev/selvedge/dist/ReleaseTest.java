package dev.selvedge.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Launcher;
import dev.selvedge.testkit.McpClient;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Makes a release of the working tree, installs it in each way, and uses it as a stranger. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReleaseTest {
  @TempDir static Path folder;
  private static Path release;
  private static Path project;
  private static String version;
  private static GitRepository repository;
  private static Installation fromArchive;
  private static Installation fromGit;
  private static CompletableFuture<Run> installingFromGit;

  @BeforeAll
  static void releaseAndInstall() throws IOException {
    run(folder, "chmod", "755", ".");
    repository = new GitRepository(folder.resolve("repository"));
    for (String file :
        run(Checkout.root(), "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
            .split("\0", -1)) {
      if (Files.isRegularFile(Checkout.root().resolve(file))) {
        FolderCopies.copy(Checkout.root().resolve(file), repository.folder().resolve(file));
      }
    }
    repository.commit();
    // This builds from nothing, so it has a core to itself while the other tests run.
    fromGit = new Installation(folder.resolve("from git"));
    installingFromGit =
        CompletableFuture.supplyAsync(
            () -> fromGit.install(folder, repository.url()), Thread::startVirtualThread);

    release = folder.resolve("release");
    run(Checkout.root(), "./dev", "dist", "--quick", "--output", release.toString());
    version = read(release, "*-portable.cdx.json").at("/metadata/component/version").asString();
    fromArchive = new Installation(folder.resolve("from an archivé"));
    ProcessBuilder install = fromArchive.installing(folder, file(release, "*.tar.gz"));
    Launcher.tuneAsForUsers(install);
    assertThat(Run.of(install, "").success()).contains("selvedge " + version);

    project = Files.createDirectories(folder.resolve("read-only project/knit")).getParent();
    Files.writeString(
        project.resolve("knit/SKILL.md"),
        "---\nname: knit\ndescription: Knit a wool scarf or hat.\n---\nCast on forty stitches.\n");
    run(folder, "chmod", "-R", "a+rX,a-w", project.toString());
    run(folder, "chmod", "-R", "a-w", fromArchive.prefix().toString());
  }

  @AfterAll
  static void allowCleaningUp() {
    if (installingFromGit != null) {
      installingFromGit.join();
    }
    run(folder, "chmod", "-R", "u+w", ".");
  }

  private static String run(Path where, String... command) {
    return Run.of(new ProcessBuilder(command).directory(where.toFile()), "").success();
  }

  private static Path file(Path where, String glob) throws IOException {
    try (var matches = Files.newDirectoryStream(where, glob)) {
      return matches.iterator().next();
    }
  }

  private static JsonNode read(Path where, String glob) throws IOException {
    return Json.parse(Files.readString(file(where, glob)), glob);
  }

  /** Someone who is not root, with an empty home, no JDK, and a locale that is not installed. */
  private record Stranger(Path home, Path program) {
    static Stranger using(Path program) throws IOException {
      Path home = Files.createTempDirectory(folder, "home ");
      if (!Servers.unprivileged().isEmpty()) {
        run(home, "chown", "nobody", ".");
      }
      return new Stranger(home, program);
    }

    ProcessBuilder command(String... arguments) {
      List<String> command = new ArrayList<>(Servers.unprivileged());
      command.add(program.toString());
      command.addAll(List.of(arguments));
      ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
      builder.environment().clear();
      builder
          .environment()
          .putAll(Map.of("HOME", home.toString(), "PATH", "/usr/bin:/bin", "LANG", "xx_XX.UTF-8"));
      return builder;
    }

    JsonNode call(String... arguments) {
      return Json.parse(Run.of(quick(arguments), "").success(), "The output");
    }

    /** Where the installer made no ahead-of-time cache, this does not wait for one. */
    private ProcessBuilder quick(String... arguments) {
      ProcessBuilder command = command(arguments);
      if (program.startsWith(fromGit.prefix())) {
        command.environment().put("SELVEDGE_AOT", "off");
        command.environment().put("SELVEDGE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
      }
      return command;
    }

    void doesTheMainJob() {
      assertThat(call("skills", "add", "./knit").path("added").asInt()).isOne();
      JsonNode best = call("skills", "find", "knit a scarf").at("/candidates/0");
      assertThat(best.path("skill").asString()).isEqualTo("knit");
      assertThat(call("skills", "use", best.path("source").asString() + "@knit").toString())
          .contains("forty stitches");
    }

    String hook() {
      return Run.of(command("hook", "prompt"), "{\"prompt\":\"Create an investor deck\"}").out();
    }
  }

  @Test
  void anInstalledArchiveDoesTheMainJobOnItsOwnRuntime() throws IOException {
    Stranger stranger = Stranger.using(fromArchive.command());
    stranger.doesTheMainJob();
    assertThat(stranger.call("doctor").toString())
        .contains(fromArchive.build().resolve("jre").toString(), "by words and by meaning");
    assertThat(stranger.hook()).contains("find_skill");

    ProcessBuilder flags = stranger.command("version");
    flags.environment().put("_JAVA_OPTIONS", "-XX:+PrintCommandLineFlags -XX:AOTMode=on");
    assertThat(Run.of(flags, "").success()).contains("-XX:AOTCache=" + fromArchive.build());
  }

  @Test
  void aHostIsGivenAPathThatOutlastsTheRelease() throws IOException {
    Stranger stranger = Stranger.using(fromArchive.command());
    stranger.call("setup", "cursor", "--yes");
    Path entered =
        Path.of(
            read(stranger.home().resolve(".cursor"), "mcp.json")
                .at("/mcpServers/selvedge/command")
                .asString());
    assertThat(entered).isEqualTo(fromArchive.program().toRealPath().resolve("selvedge"));
    assertThat(new Stranger(stranger.home(), entered).call("version").path("version").asString())
        .isEqualTo(version);
  }

  @Test
  void theChecksumsAndTheBillDescribeWhatIsShipped() throws IOException {
    assertThat(run(release, Checkout.program("sha256sum").toString(), "-c", "SHA256SUMS").lines())
        .hasSize(FolderCopies.list(release).size() - 1);
    JsonNode bill = read(fromArchive.release(), Packager.BILL);
    List<String> hashes = new ArrayList<>(bill.path("components").findValuesAsString("content"));
    hashes.add(bill.at("/metadata/component/hashes/0/content").asString());
    List<String> shipped = new ArrayList<>();
    for (Path jar : FolderCopies.list(fromArchive.build().resolve("lib"))) {
      shipped.add(Sha256.of(jar));
    }
    assertThat(hashes).containsExactlyInAnyOrderElementsOf(shipped);
    assertThat(Files.readString(release.resolve(Packager.NOTICES)))
        .contains("org.apache.lucene:lucene-core", "NOTICE.txt", "Eclipse Public", "OpenJDK")
        .doesNotContain("BSD-4-Clause", "junit-jupiter");
  }

  @Test
  void eachJarHasOnlyThisPlatformsLibrariesAndNoSeal() throws IOException {
    List<String> natives = new ArrayList<>();
    for (Path jar : FolderCopies.list(fromArchive.build().resolve("lib"))) {
      try (JarFile file = new JarFile(jar.toFile())) {
        file.stream()
            .map(ZipEntry::getName)
            .filter(name -> name.matches(".*\\.(so|so_.*|dll|dylib|jnilib|pdb)"))
            .forEach(natives::add);
        if (file.getManifest() != null) {
          assertThat(file.getManifest().getMainAttributes().getValue("Sealed"))
              .as("%s needs `unseal` in dist/scripts/build.sh", jar)
              .isNotEqualTo("true");
        }
      }
    }
    assertThat(natives).allMatch(Platform.current()::isNamedIn);
    assertThat(String.join(" ", natives)).contains("duckdb", "sqlite", "onnx", "tokenizers");
  }

  @Test
  void theRuntimeHasEveryModuleThatOurCodeNames() throws IOException {
    List<String> arguments = new ArrayList<>(List.of("--ignore-missing-deps", "-s"));
    FolderCopies.list(fromArchive.build().resolve("lib")).stream()
        .filter(jar -> jar.getFileName().toString().startsWith("selvedge-"))
        .forEach(jar -> arguments.add(jar.toString()));
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output);
    ToolProvider.findFirst("jdeps")
        .orElseThrow()
        .run(writer, writer, arguments.toArray(String[]::new));
    assertThat(output.toString().split("\\s+"))
        .filteredOn(word -> word.matches("(java|jdk)\\..*"))
        .contains("java.sql")
        .isSubsetOf(JavaRuntime.MODULES);
  }

  @Test
  void thePortableArchiveRunsWhereItIsUnpacked() throws IOException {
    Path archive = file(release, "*.zip");
    run(folder, "unzip", "-q", archive.toString());
    Path unpacked = folder.resolve("selvedge-" + version + "-portable");
    assertThat(unpacked.resolve("selvedge.cmd")).content().contains("\r\n");
    Path lib = file(unpacked.resolve("builds"), "build-*").resolve("lib");
    try (ZipFile jar = new ZipFile(file(lib, "onnxruntime-*").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .anyMatch(name -> name.endsWith(".dll"))
          .noneMatch(name -> name.endsWith(".pdb"));
    }
    ProcessBuilder start = new ProcessBuilder(unpacked + "/selvedge", "version");
    new Launcher(Files.createTempDirectory(folder, "home")).isolate(start);
    assertThat(Run.of(start, "").success()).contains(version);
  }

  @Test
  void theAcpRegistrysEntryNamesThisPackage() throws IOException {
    JsonNode agent = read(Checkout.root(), "agent.json");
    JsonNode manifest = read(Checkout.root().resolve("dist/npm"), "package.json");
    assertThat(agent.path("version").asString()).isEqualTo(version);
    assertThat(agent.at("/distribution/npx/package").asString())
        .isEqualTo(manifest.path("name").asString() + "@" + version);
    assertThat(agent.path("license")).isEqualTo(manifest.path("license"));
  }

  @Test
  void aHostStartsItWithNpxAsTheRegistryEntrySays() throws IOException {
    JsonNode server = read(Checkout.root(), "server.json");
    JsonNode entry = server.at("/packages/0");
    JsonNode manifest = read(Checkout.root().resolve("dist/npm"), "package.json");
    assertThat(List.of(server, entry, manifest))
        .allSatisfy(node -> assertThat(node.path("version").asString()).isEqualTo(version));
    assertThat(manifest.path("mcpName")).isEqualTo(server.path("name"));
    assertThat(manifest.path("name")).isEqualTo(entry.path("identifier"));

    Launcher user = new Launcher(Files.createTempDirectory(folder, "home"));
    ProcessBuilder npx =
        user.isolate(
            new ProcessBuilder(
                Checkout.program("npx").toString(),
                "--yes",
                "--offline",
                "--no-update-notifier",
                "--package=" + file(release, "*-npm.tgz"),
                "--package=" + file(release, "*.tar.gz"),
                entry.path("identifier").asString()));
    npx.environment().keySet().removeIf(name -> name.matches("(?i)SELVEDGE_JDK|npm_config_cache"));
    npx.command().add(entry.at("/packageArguments/0/value").asString());
    try (McpClient host = McpClient.spawning(McpClient.Kind.SDK_1, npx, false)) {
      assertThat(host.invoke("listTools").toString()).contains("find_skill");
    }
    Path unpacked = file(user.home().resolveSibling(".npm/_npx"), "*");
    npx.command(unpacked + "/node_modules/.bin/selvedge", "update");
    assertThat(Run.of(npx, "").success()).contains("npm installed this copy");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aCopyBuiltFromGitDoesTheMainJobAndKnowsItsCommit() throws IOException {
    installingFromGit.join().success();
    Files.delete(fromGit.build().resolve("hook.jsa"));
    run(folder, "chmod", "-R", "a-w", fromGit.prefix().toString());
    Stranger stranger = Stranger.using(fromGit.command());
    stranger.doesTheMainJob();

    assertThat(stranger.hook()).contains("find_skill");
    assertThat(
            stranger
                .home()
                .resolve(".cache/selvedge/starts")
                .resolve(fromGit.build().getFileName()))
        .isDirectoryContaining("glob:**/hook.jsa");

    ProcessBuilder check = new ProcessBuilder(fromGit.command().toString(), "update", "--check");
    new Launcher(Files.createTempDirectory(folder, "home")).isolate(check);
    assertThat(Run.of(check, "").success()).contains("\"state\":\"current\"");
  }
}
