package dev.selvedge.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.GitRepository;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What install.sh does to a prefix. The program is a one-line script, to keep the cases quick. */
class InstallScriptTest {
  @TempDir Path folder;
  private Installation installation;

  @BeforeEach
  void chooseAnAwkwardPrefix() {
    installation = new Installation(folder.resolve("Ada's \"tools\" $HOME [1]"));
  }

  private Path archive(String name, String program) throws IOException {
    Path tree = folder.resolve("trees").resolve(name);
    Files.writeString(Files.createDirectories(tree.resolve("builds")).resolve("current"), "b\n");
    Files.copy(Checkout.root().resolve("install.sh"), tree.resolve("install.sh"));
    Files.writeString(tree.resolve("selvedge"), "#!/bin/sh\n" + program + "\n")
        .toFile()
        .setExecutable(true);
    Path archive = folder.resolve(name);
    if (name.endsWith(".zip")) {
      Archives.zip(tree, archive, 1);
    } else {
      Archives.tar(tree, archive, 1);
    }
    return archive;
  }

  private String installed() {
    return Run.of(new ProcessBuilder(installation.command().toString()), "").success().strip();
  }

  private List<Path> contents() throws IOException {
    return FolderCopies.files(installation.prefix());
  }

  @Test
  void anUpgradeKeepsOneEarlierReleaseForRunningServers() throws IOException {
    installation.install(folder, archive("1.tar.gz", "echo one").getFileName()).success();
    Path first = installation.release();
    assertThat(installation.receipt().path("source").asString()).isEqualTo(folder + "/1.tar.gz");
    assertThat(installation.receipt().path("prefix").asString())
        .isEqualTo(installation.prefix().toString());
    installation.install(folder, archive("2.zip", "echo two")).success();
    assertThat(installed()).isEqualTo("two");
    assertThat(first).exists();
    archive("3.zip", "echo three");
    installation.install(folder, "trees/3.zip").success();
    assertThat(installed()).isEqualTo("three");
    assertThat(first).doesNotExist();
    assertThat(FolderCopies.list(installation.program().resolve("releases"))).hasSize(2);
  }

  @Test
  void aFailedInstallSaysWhyAndLeavesWhatWasThere() throws IOException {
    Path good = archive("good.tar.gz", "echo good");
    installation.install(folder, good).success();
    List<Path> before = contents();
    byte[] bytes = Files.readAllBytes(good);
    Files.write(folder.resolve("cut.tar.gz"), Arrays.copyOf(bytes, bytes.length / 2));
    Files.writeString(folder.resolve("page.tar.gz"), "<html>Not found</html>");
    archive("changed.tar.gz", "echo changed");
    Files.writeString(folder.resolve("SHA256SUMS"), Sha256.of(good) + " *changed.tar.gz\r\n");
    archive("foreign.tar.gz", "exit 126");
    GitRepository other = new GitRepository(folder.resolve("other"));
    other.commit();
    Map.of(
            "cut.tar.gz", "could not be unpacked",
            "page.tar.gz", "could not be unpacked",
            "changed.tar.gz", "does not match its checksum",
            "foreign.tar.gz", "does not run here",
            "absent.tar.gz", "no file or folder",
            "trees", "could not be cloned",
            "--prefx", "no option",
            "other", "not Selvedge's")
        .forEach(
            (source, cause) -> {
              Run run = installation.install(folder, source);
              assertThat(run.exit()).as(source).isNotZero();
              assertThat(run.err()).contains(cause);
            });
    assertThat(contents()).isEqualTo(before);
    assertThat(installed()).isEqualTo("good");
    assertThat(installation.receipt().path("source").asString()).isEqualTo(good.toString());
  }

  @Test
  void aKilledInstallLeavesWhatWasThereAndHoldsNoLock() throws Exception {
    installation.install(folder, archive("1.tar.gz", "echo one")).success();
    Path stuck = archive("stuck.tar.gz", ": >started; exec sleep 600");
    Process install = installation.installing(folder, stuck).start();
    try {
      Servers.eventually(() -> Files.exists(folder.resolve("started")), started -> started);
      assertThat(installation.install(folder, "1.tar.gz").err()).contains("another install");
    } finally {
      List<ProcessHandle> children = install.descendants().toList();
      install.destroyForcibly().waitFor();
      children.forEach(ProcessHandle::destroyForcibly);
    }
    assertThat(installed()).isEqualTo("one");
    Path next = archive("2.tar.gz", "echo two");
    Servers.eventually(() -> installation.install(folder, next).exit(), exit -> exit == 0);
    assertThat(installed()).isEqualTo("two");
    assertThat(FolderCopies.list(installation.program().resolve("releases"))).hasSize(2);
  }

  @Test
  void someoneElsesCommandIsNotReplaced() throws IOException {
    Files.createDirectories(installation.command().getParent());
    Files.writeString(installation.command(), "mine");
    assertThat(installation.install(folder, archive("1.zip", "echo one")).exit()).isEqualTo(5);
    assertThat(contents()).containsExactly(installation.command());
    assertThat(installation.command()).hasContent("mine");
  }

  @Test
  void aDownloadIsCheckedAndItsPasswordIsNotKept() throws IOException {
    Checkout.program("curl");
    Path archive = archive("1.tar.gz", "echo one");
    HttpServer server =
        SimpleFileServer.createFileServer(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            folder,
            SimpleFileServer.OutputLevel.NONE);
    server.start();
    try {
      String url = "http://ada:sesame@127.0.0.1:" + server.getAddress().getPort() + "/1.tar.gz";
      Files.writeString(folder.resolve("SHA256SUMS"), Sha256.of("other") + "  1.tar.gz\n");
      assertThat(installation.install(folder, url).err()).contains("does not match");
      assertThat(contents()).isEmpty();
      Files.writeString(folder.resolve("SHA256SUMS"), Sha256.of(archive) + "  1.tar.gz\n");
      Run run = installation.install(folder, url);
      assertThat(run.success() + run.err() + installation.receipt()).doesNotContain("sesame");
      assertThat(installed()).isEqualTo("one");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void aReleaseThatAProgramRunsFromIsNotRemoved() throws IOException {
    installation.install(folder, archive("1.tar.gz", "echo one")).success();
    Path first = installation.release();
    Process server =
        new ProcessBuilder("sh", "-c", "read line", first.resolve("selvedge").toString()).start();
    try {
      installation.install(folder, archive("2.zip", "echo two")).success();
      installation.install(folder, archive("3.zip", "echo three")).success();
      assertThat(first).exists();
    } finally {
      server.destroy();
    }
  }
}
