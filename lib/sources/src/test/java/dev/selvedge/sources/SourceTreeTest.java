package dev.selvedge.sources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceTreeTest {
  @Test
  void linksLeadWhereTheFileSystemWouldLeadOrNowhere(@TempDir Path folder) {
    List<String> folders = List.of("a", "a/b", "c");
    List<String> targets =
        List.of(
            "..",
            ".",
            "../..",
            "f",
            "../f",
            "../c",
            "../a/b",
            "b",
            "l",
            "../c/l",
            "l/f",
            "../../../f",
            "b/l/../f");
    Property.check(
        60,
        random -> {
          Path root = Files.createTempDirectory(folder, "source").toRealPath();
          SnapshotBuilder listing = new SnapshotBuilder("s", "");
          for (String each : folders) {
            String target = Property.oneOf(random, targets);
            Files.writeString(Files.createDirectories(root.resolve(each)).resolve("f"), each);
            Files.createSymbolicLink(root.resolve(each + "/l"), Path.of(target));
            listing.add(new Entry.File(each + "/f", 1, false, null, () -> new byte[1]));
            listing.add(new Entry.Link(each + "/l", target));
          }
          SourceTree tree = new SourceTree(listing.snapshot(null, true, Snapshot.Pinning.ALWAYS));
          for (String each : folders) {
            SourceTree.Contents contents = tree.under(each);
            for (SourceTree.Found found : contents.files()) {
              if (Files.exists(root.resolve(found.path()))) {
                assertThat(root.resolve(found.path()).toRealPath())
                    .isEqualTo(root.resolve(found.file().path()));
              }
            }
            assertThat(
                    Stream.concat(
                        contents.files().stream().map(SourceTree.Found::path),
                        contents.lacking().keySet().stream()))
                .as("no link is dropped in silence")
                .anyMatch(path -> RelativePaths.isWithin(path + "/", each + "/l"));
          }
        });
  }

  @Test
  void theWayFromAFolderLeadsBackToThePath() {
    Property.check(
        300,
        random -> {
          String folder = String.join("/", RelativePaths.parts(Property.text(random, "ab/", 8)));
          String path =
              String.join("/", RelativePaths.parts(Property.text(random, "ab/", 8) + "/f"));
          assertThat(RelativePaths.follow(folder + "/SKILL.md", RelativePaths.from(folder, path)))
              .contains(path);
        });
  }

  @Test
  void aSubmoduleIsFetchedOnlyFromTheHostOfItsRepository() {
    assertThat(Submodule.address("https://git.example/a/b.git", "../c.git"))
        .contains("https://git.example/a/c.git");
    assertThat(Submodule.address("git@git.example:a/b", "../../d/c"))
        .contains("git@git.example:d/c");
    assertThat(Submodule.address("https://git.example/a/b", "git@GIT.example:d/c")).isPresent();
    for (String other :
        List.of(
            "https://other.example/a/c",
            "https://git.example@other.example/c",
            "/srv/c",
            "file:///srv/c",
            "../../../other.example/c",
            "ext::sh",
            "")) {
      assertThat(Submodule.address("https://git.example/a/b", other)).as(other).isEmpty();
    }
  }
}
