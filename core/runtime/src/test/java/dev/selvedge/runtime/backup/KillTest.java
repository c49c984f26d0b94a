package dev.selvedge.runtime.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills real processes as they back up and restore, at moments that the seed chooses. */
class KillTest {
  private static final int FILES = 600;

  @TempDir Path folder;

  /** The process that is killed: a user's folder, a tool, and its input. */
  public static void main(String[] arguments) {
    try (Core core = Engine.open(Environment.isolatedIn(Path.of(arguments[0])), 2)) {
      core.dispatcher()
          .call(Caller.owner(), arguments[1], Json.parse(arguments[2], "input"))
          .orThrow();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aKilledRestoreLeavesTheHomeWhollyOldOrWhollyNew(Engine engine) throws Exception {
    Path user = folder.resolve("user");
    Environment environment = engine.home(user);
    Map<String, Path> backups = Map.of("ann", backUp("ann"), "bo", backUp("bo"));
    Path home;
    try (Core core = Engine.open(environment, 2)) {
      call(core, "restore", Map.of("file", backups.get("ann").toString()));
      home = core.home().folder();
    }
    List<String> owners = new ArrayList<>(List.of("ann"));
    // Each sign appears as one stage of a restore begins.
    for (String sign :
        List.of(
            ".restore", ".restore/new", ".restore/plan.json", ".restore/plan.json", "replaced")) {
      Property.check(
          1,
          random -> {
            Folders.delete(home.resolve("replaced"));
            String before = owners.getLast();
            Path backup = backups.get(before.equals("ann") ? "bo" : "ann");
            int delay =
                random
                    .ints(0, sign.endsWith("json") ? 40 : 120)
                    .skip(owners.size())
                    .findFirst()
                    .orElseThrow();

            killAfter(
                () -> Files.exists(home.resolve(sign)),
                delay,
                user,
                "restore",
                Map.of("file", backup.toString(), "replace", true));

            try (Core core = Engine.open(environment, 2)) {
              owners.add(soleOwner(core));
              assertThat(new PreRestoreBackups(core.home()).all())
                  .hasSize(owners.getLast().equals(before) ? 0 : 1);
            }
            assertThat(home.resolve(".restore")).doesNotExist();
          });
    }
    assertThat(owners).contains("bo");
  }

  @Test
  void aKilledBackupLeavesTheOldFileOrTheNewAndItsDraftIsSwept() throws Exception {
    Path backup = backUp("ann");
    File target = backup.getParent().toFile();
    Map<String, ?> input = Map.of("file", backup.toString(), "force", true);
    Property.check(
        3,
        random -> {
          Set<String> before = Set.of(target.list());
          killAfter(
              () -> !before.containsAll(List.of(target.list())),
              random.nextInt(150),
              folder.resolve("ann"),
              "backup",
              input);
          try (Core core = Engine.open(Environment.isolatedIn(folder.resolve("check")), 2)) {
            call(core, "restore", Map.of("file", backup.toString(), "replace", true));
            assertThat(soleOwner(core)).isEqualTo("ann");
          }
        });
    Run.of(command(folder.resolve("ann"), "backup", input), "").success();
    assertThat(target.list()).containsExactly("backup.zip");
  }

  private Path backUp(String owner) throws IOException {
    Path backup = folder.resolve(owner + "-backups/backup.zip");
    try (Core core = Engine.open(Environment.isolatedIn(folder.resolve(owner)), 2)) {
      core.secrets().put("owner", owner);
      Path library = Files.createDirectories(core.home().folder().resolve("library/notes"));
      for (int i = 0; i < FILES; i++) {
        Files.writeString(library.resolve((i % 2 == 0 ? "shared" : owner) + i), owner);
      }
      call(core, "backup", Map.of("file", backup.toString()));
    }
    return backup;
  }

  /** Opening the secret takes the database and the key of one and the same home. */
  private static String soleOwner(Core core) {
    String owner = core.secrets().require("owner");
    assertThat(core.home().folder().resolve("library/notes").toFile().listFiles())
        .hasSize(FILES)
        .allSatisfy(file -> assertThat(file).hasContent(owner));
    return owner;
  }

  private static void killAfter(
      BooleanSupplier sign, int millis, Path user, String tool, Map<String, ?> input)
      throws Exception {
    Process process =
        command(user, tool, input).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try {
      while (process.isAlive() && !sign.getAsBoolean()) {
        Thread.sleep(1);
      }
      Thread.sleep(millis);
    } finally {
      assertThat(process.destroyForcibly().waitFor()).isIn(0, 137);
    }
  }

  private static ProcessBuilder command(Path user, String tool, Map<String, ?> input) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        System.getProperty("java.class.path"),
        KillTest.class.getName(),
        user.toString(),
        tool,
        Json.compact(input));
  }

  private static void call(Core core, String tool, Map<String, ?> input) {
    core.dispatcher().call(Caller.owner(), tool, Json.tree(input)).orThrow();
  }
}
