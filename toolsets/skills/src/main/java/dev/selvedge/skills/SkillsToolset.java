package dev.selvedge.skills;

import dev.selvedge.api.BuiltInSkill;
import dev.selvedge.api.Check;
import dev.selvedge.api.Job;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.Companion;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.api.web.Route;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.ListSkills;
import dev.selvedge.skills.catalog.ListSources;
import dev.selvedge.skills.crawl.Crawler;
import dev.selvedge.skills.habits.Reminder;
import dev.selvedge.skills.index.EncoderSettings;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.IndexTools;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.ExportSkills;
import dev.selvedge.skills.intake.Intake;
import dev.selvedge.skills.intake.RemoveSources;
import dev.selvedge.skills.intake.SyncSources;
import dev.selvedge.skills.intake.Upkeep;
import dev.selvedge.skills.intake.VectorImport;
import dev.selvedge.skills.learning.Activity;
import dev.selvedge.skills.learning.Loads;
import dev.selvedge.skills.load.ReadSkillFile;
import dev.selvedge.skills.load.Resolver;
import dev.selvedge.skills.load.Searches;
import dev.selvedge.skills.load.ShowSkill;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.load.UseSkill;
import dev.selvedge.skills.policy.Enforcement;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.rank.EvaluateSearch;
import dev.selvedge.skills.rank.FindSkill;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Reranker;
import dev.selvedge.skills.rank.Weights;
import dev.selvedge.skills.shortlist.Shortlist;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.skills.web.Served;
import dev.selvedge.sources.Git;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The skills toolset: its tools, tables, settings and built-in skills. */
public final class SkillsToolset implements Toolset {
  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Searches searches;
  private final Encoders encoders;
  private final SkillIndex index;
  private final Lazy<Finder> finder;

  public SkillsToolset(ToolsetContext context) {
    this.context = context;
    Lazy<Catalog> opened = new Lazy<>(() -> Upkeep.openCatalog(context));
    this.catalog = () -> Enforcement.on(opened.get(), context);
    this.searches = new Searches(context);
    this.encoders = new Encoders(context);
    this.index = new SkillIndex(context, catalog, encoders, () -> Intake.isRunning(context));
    // The index enforces the policy as a search begins, so the search need not ask at every row.
    this.finder = new Lazy<>(() -> new Finder(context, opened, index, encoders, Weights::shipped));
  }

  @Override
  public List<Tool<?, ?>> tools() {
    Resolver.Gate gate = skill -> new Policy(context).objections(skill, catalog.get());
    Resolver resolver = new Resolver(catalog, searches, gate);
    UseSkill use =
        new UseSkill(
            catalog,
            resolver,
            new SkillCache(context.folder().resolve("cache")),
            new Loads(context, searches)::record);
    Intake intake =
        new Intake(context, catalog, new VectorImport(context, encoders), index::catchUp);
    IndexTools indexTools = new IndexTools(catalog, index, encoders);
    List<Tool<?, ?>> finding =
        List.of(
            new FindSkill(catalog, finder, searches, new Shortlist(context, encoders), use).tool(),
            use.tool(),
            new ReadSkillFile(catalog, resolver).tool(),
            new AddSources(context, catalog, intake).tool(),
            new SyncSources(context, catalog, intake).tool(),
            new RemoveSources(context, catalog, intake).tool(),
            new ExportSkills(context, catalog, encoders).tool(),
            new EvaluateSearch(context, catalog, finder).tool(),
            indexTools.statusTool(),
            indexTools.rebuildTool(),
            indexTools.rollbackTool(),
            new ListSources(catalog).tool(),
            new ListSkills(catalog).tool(),
            new ShowSkill(catalog, resolver, gate).tool());
    return Stream.of(
            finding,
            new DailyUse(context, catalog, resolver, searches, finder, index::catchUp).tools(),
            Served.tools(context, catalog, resolver, finder))
        .flatMap(List::stream)
        .toList();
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
  public List<Companion> companions() {
    return List.of(new Reminder());
  }

  @Override
  public List<Setting<?>> settings() {
    return Stream.of(
            List.<Setting<?>>of(SourceParser.GITHUB_URL, Crawler.GITHUB_API_URL),
            EncoderSettings.ALL,
            Reranker.SETTINGS,
            DailyUse.SETTINGS,
            Served.SETTINGS)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<Migration> migrations() {
    return List.of(
        new Migration(SkillsToolset.class, "1-catalog.sql"),
        new Migration(SkillsToolset.class, "2-daily-use.sql"));
  }

  @Override
  public List<BuiltInSkill> builtInSkills() {
    return Stream.of("selvedge", "write-a-skill", "review-a-skill")
        .map(name -> new BuiltInSkill(SkillsToolset.class, name))
        .toList();
  }

  @Override
  public List<Check> checks() {
    return Stream.concat(
            Stream.of(Git.check(context.environment()), ListSources.check(catalog.get())),
            new IndexTools(catalog, index, encoders).checks().stream())
        .toList();
  }

  @Override
  public Map<String, Integer> forget(Sql sql, String caller) {
    return Activity.forget(sql, caller);
  }

  @Override
  public List<Route> routes() {
    return Served.routes();
  }

  @Override
  public List<Job> jobs() {
    return Served.jobs(context);
  }

  @Override
  public void prepare() {
    finder.get().find("write a good agent skill", List.of(), 1, Progress.NONE, () -> false);
  }

  @Override
  public void close() {
    finder.ifMade(Finder::close);
    index.close();
    encoders.close();
  }
}
