package dev.selvedge.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlatformTest {
  private static final List<String> LINUX = List.of("linux", "Linux");
  private static final List<String> MACOS = List.of("Mac", "osx", "darwin", "macos", "Mac/OS/X");
  private static final List<String> OTHERS =
      List.of("Linux-Musl", "Linux-Android", "FreeBSD", "win", "Windows", "aix");
  private static final List<String> X64 = List.of("x64", "x86_64", "amd64");
  private static final List<String> ARM64 = List.of("arm64", "aarch64");
  private static final List<String> RARE = List.of("x86", "arm", "armv7", "ppc64le", "i386");

  @Test
  void aLibraryBelongsToThePlatformThatItsPathNamesInAnySpelling() {
    Map<List<List<String>>, Set<Platform>> owners =
        Map.of(
            List.of(LINUX, X64), Set.of(Platform.LINUX_X64),
            List.of(LINUX, ARM64), Set.of(Platform.LINUX_ARM64),
            List.of(MACOS, ARM64), Set.of(Platform.MACOS_ARM64));
    Property.check(
        500,
        random -> {
          List<String> system = Property.oneOf(random, List.of(LINUX, MACOS, OTHERS));
          List<String> processor = Property.oneOf(random, List.of(X64, ARM64, RARE));
          String path =
              Property.oneOf(random, List.of("%s/%s/a.so", "n/%s-%s/cpu/a.dylib", "a.so_%s_%s"))
                  .formatted(Property.oneOf(random, system), Property.oneOf(random, processor));
          assertThat(Stream.of(Platform.values()).filter(platform -> platform.isNamedIn(path)))
              .as(path)
              .hasSameElementsAs(owners.getOrDefault(List.of(system, processor), Set.of()));
        });
  }
}
