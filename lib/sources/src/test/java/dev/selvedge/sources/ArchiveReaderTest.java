package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveReaderTest {
  @TempDir Path folder;

  private Path zip(Map<String, String> files) throws IOException {
    Path archive = Files.createTempFile(folder, "", ".zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      for (var file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue().getBytes(UTF_8));
      }
    }
    return archive;
  }

  private FetchedSource read(Path archive, long limit) throws IOException {
    return new ArchiveReader("kit", "", folder, limit).read(archive, null);
  }

  @Test
  void everyFileComesBackWithItsBytes() {
    Property.check(
        30,
        random -> {
          Map<String, String> files = new TreeMap<>();
          for (int i = random.nextInt(6); i >= 0; i--) {
            files.put(
                "d" + Property.text(random, "aé毛 ", 4) + "x/f" + i,
                Property.text(random, "ab\n\r\0é", 200));
          }
          try (FetchedSource fetched = read(zip(files), 1 << 20)) {
            Map<String, String> found = new TreeMap<>();
            for (Entry entry : fetched.snapshots().getFirst().entries()) {
              found.put(entry.path(), new String(((Entry.File) entry).content().read(), UTF_8));
            }
            assertThat(found).isEqualTo(files);
          }
        });
  }

  @Test
  void pathsThatLeaveTheArchiveAndInstalledPackagesAreNamedAndLeftOut() throws IOException {
    Path archive =
        zip(
            Map.of(
                "a\\SKILL.md",
                "",
                "../up",
                "",
                "/etc/x",
                "",
                "a/node_modules/p/i.js",
                "",
                "a/node_modules/p/j.js",
                ""));
    try (FetchedSource fetched = read(archive, 1 << 20)) {
      Snapshot snapshot = fetched.snapshots().getFirst();
      assertThat(snapshot.entries()).extracting(Entry::path).containsExactly("a/SKILL.md");
      assertThat(snapshot.skipped())
          .extracting(SkippedFile::path)
          .containsExactlyInAnyOrder("../up", "/etc/x", "a/node_modules");
    }
  }

  @Test
  void aTarKeepsModesAndItsHardLinksBecomeRelative() throws IOException {
    Path archive = folder.resolve("kit.tgz");
    try (var tar =
        new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
      TarArchiveEntry script = new TarArchiveEntry("bin/run");
      script.setMode(0755);
      TarArchiveEntry link = new TarArchiveEntry("a/b/run", TarConstants.LF_LINK);
      link.setLinkName("bin/run");
      for (TarArchiveEntry entry : List.of(script, link)) {
        tar.putArchiveEntry(entry);
        tar.closeArchiveEntry();
      }
    }
    try (FetchedSource fetched = read(archive, 1 << 20)) {
      List<Entry> entries = fetched.snapshots().getFirst().entries();
      assertThat(((Entry.File) entries.getFirst()).executable()).isTrue();
      assertThat(entries.getLast()).isEqualTo(new Entry.Link("a/b/run", "../../bin/run"));
    }
  }

  @Test
  void anArchiveThatIsTooLargeOrCutShortIsRefusedWithTheCause() throws IOException {
    Path archive = zip(Map.of("big", "0".repeat(5_000)));
    assertThatThrownBy(() -> read(archive, 4_999)).hasMessageContaining("unpacks to over");
    Files.write(archive, Arrays.copyOf(Files.readAllBytes(archive), 40));
    assertThatThrownBy(() -> read(archive, 5_000)).hasMessageContaining("damaged");
  }
}
