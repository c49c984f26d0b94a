package dev.selvedge.runtime.home;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder that holds one user's settings, database and caches. */
public record Home(Path folder) {
  private static final Pattern PROFILE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
  public static final String DEFAULT_PROFILE = "default";
  public static final String KEY_FILE = "home.key";

  /** Holds the key file's one line, for replicas that share a database but no disk. */
  public static final String KEY_VARIABLE = "SELVEDGE_HOME_KEY";

  /** The home that the environment names, or that of a profile inside it. */
  public static Home locate(Environment environment, @Nullable String profileFlag) {
    Path root = root(environment);
    String profile = profileFlag != null ? profileFlag : chosenProfile(environment);
    if (!PROFILE.matcher(profile).matches()) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(profile, 80)
              + "' cannot name a profile. Use up to 64 letters, digits, '.', '_' and '-', starting"
              + " with a letter or digit.");
    }
    if (profile.equals(DEFAULT_PROFILE)) {
      return new Home(root);
    }
    Path folder = root.resolve("profiles").resolve(profile);
    Path note = renameNote(environment, profile);
    return new Home(
        !Files.exists(folder) && Files.exists(note)
            ? folder.resolveSibling(Texts.read(note, 1_024).strip())
            : folder);
  }

  /** Holds a profile's new name while it is being renamed, and so after a kill in between. */
  public static Path renameNote(Environment environment, String profile) {
    return root(environment).resolve("profiles").resolve(".renamed-" + profile);
  }

  public static String chosenProfile(Environment environment) {
    return environment.variable("SELVEDGE_PROFILE").orElseGet(() -> savedProfile(environment));
  }

  /** The profile that was last {@linkplain #choose chosen}, whatever the environment says. */
  public static String savedProfile(Environment environment) {
    Path choice = root(environment).resolve("profiles").resolve(".chosen");
    return Files.exists(choice) ? Texts.read(choice, 1_024).strip() : DEFAULT_PROFILE;
  }

  /** Makes a profile, created if need be, the one that is used when none is named. */
  public static void choose(Environment environment, String profile) {
    locate(environment, profile).create();
    AtomicFile.write(root(environment).resolve("profiles").resolve(".chosen"), profile + "\n");
  }

  public static List<String> profiles(Environment environment) {
    String[] names =
        requireNonNullElse(root(environment).resolve("profiles").toFile().list(), new String[0]);
    return Stream.concat(
            Stream.of(DEFAULT_PROFILE),
            Arrays.stream(names).filter(PROFILE.asMatchPredicate()).sorted())
        .toList();
  }

  private static Path root(Environment environment) {
    return environment.resolve(environment.variable("SELVEDGE_HOME").orElse("~/.selvedge"));
  }

  public Path settingsFile() {
    return folder.resolve("config.yaml");
  }

  public Path databaseFile() {
    return folder.resolve("selvedge.db");
  }

  public void create() {
    try {
      Folders.createPrivate(folder);
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.STORAGE, e.getMessage() + " SELVEDGE_HOME can name another home.", e);
    }
  }
}
