package dev.selvedge.skills;

import dev.selvedge.api.BuiltInSkill;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Job;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.api.web.Route;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.benchmark.Benchmark;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.ListSources;
import dev.selvedge.skills.crawl.Crawler;
import dev.selvedge.skills.discover.DiscoverSkills;
import dev.selvedge.skills.index.EncoderSettings;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.IndexTools;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.intake.CatalogMaintenance;
import dev.selvedge.skills.intake.SourceImporter;
import dev.selvedge.skills.learning.ActivityTools;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.policy.VerdictUpdater;
import dev.selvedge.skills.project.Projects;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Reranker;
import dev.selvedge.skills.rank.Task;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.skills.reminder.SkillReminderHook;
import dev.selvedge.skills.scan.Scanners;
import dev.selvedge.skills.shortlist.LoadInstructions;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.skills.stats.WeeklyDigest;
import dev.selvedge.skills.web.Pages;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The skills toolset: its tools, tables, settings and built-in skills. */
public final class SkillsToolset implements Toolset {
  private static final Setting<Integer> SYNC_HOURS =
      new Setting<>(
          "skills.sync_every_hours",
          Integer.class,
          24,
          "How often a server syncs every source, and runs the outside scanners that policy"
              + " requires; 0 never does");

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;

  private final Encoders encoders;
  private final SkillIndex index;
  private final Lazy<Finder> finder;

  public SkillsToolset(ToolsetContext context) {
    this.context = context;
    Lazy<Catalog> opened = new Lazy<>(() -> CatalogMaintenance.openCatalog(context));
    this.catalog = () -> VerdictUpdater.on(opened.get(), context);

    this.encoders = new Encoders(context);
    this.index =
        new SkillIndex(context, catalog, encoders, () -> SourceImporter.isRunning(context));
    // The index enforces the policy as a search begins, so the search need not ask at every row.
    this.finder = new Lazy<>(() -> new Finder(context, opened, index, encoders, Weights::shipped));
  }

  @Override
  public List<Tool<?, ?>> tools() {
    return new SkillTools(context, catalog, encoders, index, finder).all();
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "skills",
        "Find, load and manage Agent Skills.",
        "hook",
        "Hooks that an agent's host runs.",
        "skills index",
        "Check, rebuild or roll back the search index.");
  }

  @Override
  public String instructions() {
    return """
    Selvedge holds a catalog of Agent Skills: expert instructions for particular kinds of work. \
    Before you start specialist work, call find_skill with the task, even if you could do it unaided \
    or have skills installed. That means any deliverable with conventions (a document, analysis, \
    design, review or migration) and any work with a particular tool, framework, format or field. \
    If a candidate fits, load it with use_skill, follow it where it serves the user, and say which \
    you used. Choosing none is valid. Do not search for small talk, simple facts, trivial edits or \
    follow-ups to work in hand. If a call fails, carry on without a skill.\
    """;
  }

  @Override
  public List<AgentHook> hooks() {
    return List.of(new SkillReminderHook());
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.of(
            List.<Setting<?>>of(SourceParser.GITHUB_URL, Crawler.GITHUB_API_URL),
            EncoderSettings.ALL,
            Reranker.SETTINGS,
            List.<Setting<?>>of(
                SYNC_HOURS,
                ActivityTools.MINUTES_SAVED,
                LoadInstructions.SETTING,
                Projects.SETTING,
                DiscoverSkills.DIRECTORY_URL,
                InstalledSkills.CONSENT,
                InstalledSkills.EXCLUDE.setting()),
            List.<Setting<?>>of(
                Policy.WITHHOLD_WARNINGS,
                Policy.REQUIRED_SCANNERS.setting(),
                Policy.MAX_AGE_DAYS,
                Scanners.SETTING),
            List.<Setting<?>>of(Benchmark.AGENT, Benchmark.CHECK, Benchmark.TIMEOUT))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Migration> migrations() {
    return List.of(
        new Migration(SkillsToolset.class, "1-catalog.sql"),
        new Migration(SkillsToolset.class, "2-daily-use.sql"),
        new Migration(SkillsToolset.class, "3-labels-and-scores.sql"),
        new Migration(SkillsToolset.class, "4-whole-skills.sql"),
        new Migration(SkillsToolset.class, "5-own-vectors.sql"),
        new Migration(SkillsToolset.class, "6-versions.sql"),
        new Migration(SkillsToolset.class, "7-locked-versions.sql"));
  }

  @Override
  public List<BuiltInSkill> builtInSkills() {
    return Stream.of("selvedge", "write-a-skill", "review-a-skill")
        .map(name -> new BuiltInSkill(SkillsToolset.class, name))
        .toList();
  }

  @Override
  public List<DoctorCheck> checks() {
    return Stream.concat(
            Stream.of(Git.check(context.environment()), ListSources.check(catalog.get())),
            new IndexTools(catalog, index, encoders).checks().stream())
        .toList();
  }

  /** The built-in skills are in every home, and any other skill has a source. */
  @Override
  public Map<String, String> usersRows() {
    return Map.of(
        "skill_source",
        "name <> 'builtin'",
        "skill",
        "FALSE",
        "skill_bundle",
        "FALSE",
        "skill_file",
        "FALSE",
        "skill_version",
        "FALSE",
        "skill_blob",
        "FALSE");
  }

  @Override
  public Map<String, Integer> forget(Sql sql, String caller) {
    return ActivityTools.forget(sql, caller);
  }

  @Override
  public List<Route> routes() {
    return Pages.routes();
  }

  @Override
  public List<Job> jobs() {
    Duration sync = Duration.ofHours(Math.max(0, context.setting(SYNC_HOURS)));
    Tool.NoInput none = new Tool.NoInput();
    return List.of(
        new Job("sync_skills", none, sync),
        new Job(
            "rescan_skills",
            none,
            Policy.REQUIRED_SCANNERS.in(context).isEmpty() ? Duration.ZERO : sync),
        new Job(WeeklyDigest.NAME, none, Duration.ofDays(7)));
  }

  @Override
  public void prepare() {
    finder
        .get()
        .find(Task.of("write a good agent skill"), Finder.Wishes.builtInOrder(1), Progress.NONE);
  }

  @Override
  public void close() {

    index.close();
    encoders.close();
  }
}
