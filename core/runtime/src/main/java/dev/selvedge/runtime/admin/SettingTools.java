package dev.selvedge.runtime.admin;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.runtime.backup.HomeStorage;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.nio.file.Files;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The {@code config} commands. They need no database, so that they can fix a home that is stuck.
 */
final class SettingTools {
  record Key(@Doc("The setting's name, as `config show` lists it") @Positional("KEY") String key) {}

  record Change(
      @Doc("The setting's name, as `config show` lists it") @Positional("KEY") String key,
      @Doc("Its new value") @Positional("VALUE") String value) {}

  record Entry(
      @Doc("The setting's name") String key,
      @Doc("The value in force") JsonNode value,
      @Doc("Where the value comes from") Settings.Origin origin,
      @Doc("The environment variable that overrides the file") String variable,
      @Doc("What the setting does") String description) {
    String shown() {
      return value.isString() ? value.asString() : Json.compact(value);
    }
  }

  record All(
      @Doc("The settings file") String path,
      @Doc("Every setting") List<Entry> settings,
      @Doc("Keys in the file that name no setting") List<String> warnings) {}

  record Location(
      @Doc("The settings file, which need not exist") String path,
      @Doc("The home folder") String home) {}

  private final HomeStorage storage;
  private final Home home;
  private final Settings settings;

  SettingTools(HomeStorage storage) {
    this.storage = storage;
    this.home = storage.home();
    this.settings = storage.settings();
  }

  Tool<Tool.NoInput, All> show() {
    return declare("show_settings", Tool.NoInput.class, All.class, Effect.READ)
        .description("Lists every setting with its value and where that comes from.")
        .command("config show", "List every setting with its value.", "config show")
        .view(SettingTools::table)
        .handler(
            (_, _) ->
                new All(
                    home.settingsFile().toString(),
                    settings.all().stream().map(this::entry).toList(),
                    settings.unknownKeys()));
  }

  Tool<Key, Entry> get() {
    return declare("get_setting", Key.class, Entry.class, Effect.READ)
        .description("Gives the value of one setting.")
        .command("config get", "Print one setting.", "config get model_role")
        .text(Entry::shown)
        .handler((input, _) -> entry(settings.named(input.key())));
  }

  Tool<Change, Entry> set() {
    return declare("set_setting", Change.class, Entry.class, Effect.WRITE)
        .description(
            "Checks a value and writes it to the settings file, keeping the file's comments.")
        .command("config set", "Change one setting.", "config set model_role reader")
        .text(SettingTools::changed)
        .handler(
            (input, _) -> {
              Setting<?> setting = changeable(input.key());
              List<String> field = fieldOf(setting, input.key());
              if (field.isEmpty()) {
                settings.set(setting, input.value());
              } else {
                settings.set(setting, field, input.value());
              }
              return entry(setting);
            });
  }

  Tool<Key, Entry> unset() {
    return declare("unset_setting", Key.class, Entry.class, Effect.WRITE)
        .description("Takes a setting out of the settings file, so that its default applies.")
        .command("config unset", "Return one setting to its default.", "config unset model_role")
        .text(SettingTools::changed)
        .handler(
            (input, _) -> {
              Setting<?> setting = changeable(input.key());
              settings.unset(setting, fieldOf(setting, input.key()));
              return entry(setting);
            });
  }

  private Setting<?> changeable(String key) {
    Setting<?> setting = settings.holding(key);
    // Settings must not make a database, or wait for a remote one that they could fix.
    if (Files.exists(home.databaseFile())
        && settings.originOf(DatabaseEngines.URL) == Settings.Origin.DEFAULT) {
      storage.refuseIfNewer();
    }
    return setting;
  }

  /** The part of a key that goes on past its setting's name. */
  private static List<String> fieldOf(Setting<?> setting, String key) {
    return setting.key().equalsIgnoreCase(key)
        ? List.of()
        : List.of(key.substring(setting.key().length() + 1).split("\\.", -1));
  }

  private static String changed(Entry entry) {
    return entry.origin() == Settings.Origin.ENVIRONMENT
        ? "Saved, but " + entry.variable() + " overrides it with " + entry.shown() + "."
        : entry.key() + " is now " + (entry.shown().isEmpty() ? "empty" : entry.shown()) + ".";
  }

  Tool<Tool.NoInput, Location> path() {
    return declare("locate_settings", Tool.NoInput.class, Location.class, Effect.READ)
        .description("Gives the path of the settings file and of the home.")
        .command("config path", "Print the path of the settings file.", "config path")
        .text(Location::path)
        .handler((_, _) -> new Location(home.settingsFile().toString(), home.folder().toString()));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return Tool.named(name, input, output)
        .effect(effect)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED, Trait.IDEMPOTENT);
  }

  private Entry entry(Setting<?> setting) {
    return new Entry(
        setting.key(),
        // A field named `secret` holds a secret's name here, so values are judged one by one.
        Json.mapStrings(
            Json.tree(settings.get(setting)),
            text -> CredentialRedactor.redact(ControlCodes.strip(text))),
        settings.originOf(setting),
        setting.variable(),
        setting.description());
  }

  private static View table(All all) {
    View view =
        new View()
            .table(
                List.of("KEY", "FROM", "VALUE"),
                all.settings(),
                entry ->
                    List.of(
                        Tone.STRONG.of(entry.key()),
                        (entry.origin() == Settings.Origin.DEFAULT ? Tone.FAINT : Tone.GOOD)
                            .of(JsonShape.nameOf(entry.origin())),
                        Tone.PLAIN.of(entry.shown())));
    all.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return view.blank().hint("Change one", "selvedge config set KEY VALUE");
  }
}
