package dev.selvedge.runtime.admin;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Job;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Migration;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.backup.Backup;
import dev.selvedge.runtime.backup.HomeStorage;
import dev.selvedge.runtime.backup.MoveDatabase;
import dev.selvedge.runtime.backup.PreRestoreBackups;
import dev.selvedge.runtime.backup.Restore;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.db.DeletedDataEraser;
import dev.selvedge.runtime.db.Dialect;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.Quotas;
import dev.selvedge.runtime.events.DeleteCallerData;
import dev.selvedge.runtime.events.EventTools;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Permissions;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.runtime.profile.OpenHome;
import dev.selvedge.runtime.profile.ProfileTools;
import dev.selvedge.runtime.secrets.SecretStore;
import dev.selvedge.runtime.trail.AuditTrail;
import dev.selvedge.runtime.trail.QueryAudit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The core as a toolset, so that its tables, settings and commands go through the dispatcher. */
public final class CoreToolset implements Toolset {
  public static final String NAME = "core";

  public static final Setting<Role> MODEL_ROLE =
      new Setting<>(
          "model_role",
          Role.class,
          Role.OPERATOR,
          "The role of a model that acts for you on this machine");

  private final HomeStorage storage;
  private final Home home;
  private final Settings settings;
  private final Supplier<? extends Database> database;
  private final SecretStore secrets;
  private final AuditTrail trail;
  private final Supplier<Dispatcher> dispatcher;
  private final Function<Home, OpenHome> cores;
  private final Map<String, Toolset> toolsets;

  public CoreToolset(
      HomeStorage storage,
      SecretStore secrets,
      AuditTrail trail,
      Supplier<Dispatcher> dispatcher,
      Function<Home, OpenHome> cores,
      Map<String, Toolset> toolsets) {
    this.storage = storage;
    this.home = storage.home();
    this.settings = storage.settings();
    this.database = storage.database();
    this.secrets = secrets;
    this.trail = trail;
    this.dispatcher = dispatcher;
    this.cores = cores;
    this.toolsets = toolsets;
  }

  @Override
  public List<Tool<?, ?>> tools() {
    DeletedDataEraser eraser = new DeletedDataEraser(storage.database());
    SettingTools config = new SettingTools(storage);
    ProfileTools profiles = new ProfileTools(storage.environment(), home, cores);
    SecretTools secret = new SecretTools(secrets, eraser);
    EventTools events = new EventTools(database, settings, storage.environment(), eraser);
    List<Tool<?, ?>> tools =
        new ArrayList<>(
            List.of(
                config.show(),
                config.get(),
                config.set(),
                config.unset(),
                config.path(),
                secret.set(),
                secret.list(),
                secret.delete(),
                new ListTools(dispatcher).tool(),
                new Doctor(toolsets).tool(),
                new Backup(storage).tool(),
                new Restore(storage).tool(),
                new MoveDatabase(storage).tool(),
                events.archive(),
                events.export(),
                new QueryAudit(trail).tool(),
                new DeleteCallerData(storage, eraser, toolsets).tool(),
                ShowVersion.tool(toolsets.values())));
    tools.addAll(profiles.tools());
    return tools;
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "config",
        "Show and change settings.",
        "database",
        "Move between database engines.",
        "events",
        "Archive and export the log of calls.",
        "profile",
        "Keep separate homes, and switch between them.",
        "secret",
        "Keep secrets, to be referred to by name.");
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        MODEL_ROLE,
        DatabaseEngines.URL,
        EventTools.KEEP_DAYS,
        Quotas.METERED,
        AuditTrail.FILE,
        AuditTrail.SYSLOG,
        AuditTrail.DATABASE);
  }

  @Override
  public List<Migration> migrations() {
    return List.of(
        new Migration(CoreToolset.class, "1-core.sql"),
        new Migration(CoreToolset.class, "2-quotas-and-archive.sql"),
        new Migration(CoreToolset.class, "3-pace-and-audit.sql"),
        new Migration(CoreToolset.class, "4-clock-and-erasure.sql"));
  }

  @Override
  public List<Job> jobs() {
    return List.of(EventTools.ROTATION);
  }

  @Override
  public List<DoctorCheck> checks() {
    List<DoctorCheck> checks =
        new ArrayList<>(
            List.of(
                DoctorCheck.ok(
                    "java", Runtime.version() + " in " + System.getProperty("java.home")),
                Doctor.attempt("settings", this::checkSettings),
                Doctor.attempt("database", this::checkDatabase),
                Doctor.attempt("secrets", this::checkSecrets)));
    if (Permissions.isOpenToOthers(home.folder())) {
      checks.add(
          DoctorCheck.warning(
              "home",
              "Other users can enter "
                  + home.folder()
                  + ", which is shared or not yours. Give SELVEDGE_HOME a folder of its own."));
    }
    List<Path> copies = new PreRestoreBackups(home).all();
    if (!copies.isEmpty()) {
      checks.add(
          DoctorCheck.warning(
              "replaced",
              "What a restore replaced is kept in "
                  + copies.getFirst().getParent()
                  + " ("
                  + Units.count(copies.size(), "backup")
                  + "). Delete it when you are content."));
    }
    return checks;
  }

  private DoctorCheck checkSecrets() {
    List<String> sealed = secrets.unopenable();
    return sealed.isEmpty()
        ? DoctorCheck.ok(
            "secrets",
            Units.number(secrets.list().size()) + " stored, and the home's key opens each")
        : DoctorCheck.failed(
            "secrets",
            "The home's key does not open "
                + Texts.shorten(String.join(", ", sealed), 200)
                + ". Restore "
                + Home.KEY_FILE
                + " or "
                + Home.KEY_VARIABLE
                + ", or set them again.");
  }

  private DoctorCheck checkSettings() {
    settings.all().forEach(settings::get);
    List<String> unknown = settings.unknownKeys();
    if (!unknown.isEmpty()) {
      return DoctorCheck.warning(
          "settings", home.settingsFile() + ": " + String.join(" ", unknown));
    }
    return DoctorCheck.ok(
        "settings",
        Files.exists(home.settingsFile())
            ? home.settingsFile().toString()
            : "all at their defaults");
  }

  private DoctorCheck checkDatabase() {
    database.get().update("UPDATE schema_version SET version = version");
    Dialect engine = storage.database().get().dialect();
    if (engine.isRemote()) {
      return DoctorCheck.ok("database", engine.describe());
    }
    return DoctorCheck.ok(
        "database",
        home.databaseFile()
            + ", "
            + Units.bytes(home.databaseFile().toFile().length())
            + ", with "
            + Units.bytes(home.folder().toFile().getUsableSpace())
            + " free");
  }
}
