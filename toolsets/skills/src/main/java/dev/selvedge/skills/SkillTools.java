package dev.selvedge.skills;

import dev.selvedge.api.Call;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.skills.author.InitSkill;
import dev.selvedge.skills.author.RankDraft;
import dev.selvedge.skills.author.TestSkill;
import dev.selvedge.skills.benchmark.Benchmark;
import dev.selvedge.skills.browse.BrowseSkills;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.ListSkills;
import dev.selvedge.skills.catalog.ListSources;
import dev.selvedge.skills.change.DiffSkill;
import dev.selvedge.skills.change.ListVersions;
import dev.selvedge.skills.discover.DiscoverSkills;
import dev.selvedge.skills.extension.SkillsExtension;
import dev.selvedge.skills.index.Encoders;
import dev.selvedge.skills.index.IndexTools;
import dev.selvedge.skills.index.SkillIndex;
import dev.selvedge.skills.install.InstallTools;
import dev.selvedge.skills.install.InstalledVersions;
import dev.selvedge.skills.intake.AddSources;
import dev.selvedge.skills.intake.ExportSkills;
import dev.selvedge.skills.intake.RemoveSources;
import dev.selvedge.skills.intake.SourceImporter;
import dev.selvedge.skills.intake.SyncSources;
import dev.selvedge.skills.learning.ActivityTools;
import dev.selvedge.skills.learning.IssueReports;
import dev.selvedge.skills.learning.LoadLog;
import dev.selvedge.skills.learning.OwnRating;
import dev.selvedge.skills.learning.RateSkill;
import dev.selvedge.skills.learning.RatingSettingsTools;
import dev.selvedge.skills.learning.StarTools;
import dev.selvedge.skills.load.PackSkill;
import dev.selvedge.skills.load.ReadSkillFile;
import dev.selvedge.skills.load.SaveSkillZip;
import dev.selvedge.skills.load.SearchLog;
import dev.selvedge.skills.load.ShowSkill;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.load.UseSkill;
import dev.selvedge.skills.lock.CatalogMatcher;
import dev.selvedge.skills.lock.GetSkillVersions;
import dev.selvedge.skills.lock.ProjectLocks;
import dev.selvedge.skills.lock.Supplies;
import dev.selvedge.skills.policy.PolicyGate;
import dev.selvedge.skills.policy.PolicyTools;
import dev.selvedge.skills.policy.ReviewSkill;
import dev.selvedge.skills.project.Projects;
import dev.selvedge.skills.rank.EvaluateSearch;
import dev.selvedge.skills.rank.FindSkill;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.SearchHints;
import dev.selvedge.skills.reminder.ReportRecurringTasks;
import dev.selvedge.skills.scan.LintSkill;
import dev.selvedge.skills.scan.Rescan;
import dev.selvedge.skills.scan.ScanSkill;
import dev.selvedge.skills.setup.SetUpHosts;
import dev.selvedge.skills.shortlist.Shortlist;
import dev.selvedge.skills.stats.GetStats;
import dev.selvedge.skills.stats.WeeklyDigest;
import dev.selvedge.skills.web.ListCopies;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Declares every tool of the toolset, in the order in which a model is shown them. */
final class SkillTools {
  private static final int SKILLS_FOR_A_HABIT = 3;

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Encoders encoders;
  private final SkillIndex index;
  private final Supplier<Finder> finder;
  private final SearchLog searches;
  private final LoadLog loads;
  private final SkillResolver.Gate gate;
  private final SkillResolver resolver;
  private final Supplies supplies;

  SkillTools(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      Encoders encoders,
      SkillIndex index,
      Supplier<Finder> finder) {
    this.context = context;
    this.catalog = catalog;
    this.encoders = encoders;
    this.index = index;
    this.finder = finder;
    this.searches = new SearchLog(context);
    this.loads = new LoadLog(context, searches);
    this.gate = new PolicyGate(context, catalog);
    this.resolver = new SkillResolver(catalog, searches, gate);
    this.supplies = new Supplies(context, catalog, resolver);
  }

  List<Tool<?, ?>> all() {
    return Stream.of(
            finding(),
            sources(),
            trust(),
            learning(),
            hosts(),
            serving(),
            new BrowseSkills(context, catalog, index, gate).tools())
        .flatMap(List::stream)
        .toList();
  }

  private List<Tool<?, ?>> finding() {
    ProjectLocks locks = new ProjectLocks(supplies);
    UseSkill use =
        new UseSkill(
            catalog,
            resolver,
            locks,
            new SkillCache(context.folder().resolve("cache")),
            loads::record);
    return List.of(
        new FindSkill(
                new SearchHints(context, catalog, gate),
                new Projects(context),
                finder,
                searches,
                new Shortlist(context),
                use,
                locks)
            .tool(),
        use.tool(),
        new ReadSkillFile(catalog, resolver, locks).tool());
  }

  private List<Tool<?, ?>> sources() {
    SourceImporter intake = new SourceImporter(context, catalog, index::catchUp);
    IndexTools indexTools = new IndexTools(catalog, index, encoders);
    return List.of(
        new AddSources(context, catalog, intake).tool(),
        new SyncSources(context, catalog, intake).tool(),
        new RemoveSources(context, catalog, intake).tool(),
        new ExportSkills(context, catalog).tool(),
        new DiscoverSkills(context, catalog).tool(),
        new EvaluateSearch(context, catalog, finder).tool(),
        indexTools.statusTool(),
        indexTools.rebuildTool(),
        indexTools.rollbackTool(),
        new ListSources(catalog).tool(),
        new ListSkills(catalog, gate::standings, new InstalledVersions(supplies)).tool(),
        new ShowSkill(catalog, resolver, gate).tool());
  }

  private List<Tool<?, ?>> trust() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new ScanSkill(context, catalog, resolver).tool());
    tools.add(new LintSkill(context.environment()).tool());
    tools.add(new InitSkill(context.environment()).tool());
    tools.add(new TestSkill(context, catalog).tool());
    tools.add(new DiffSkill(context, catalog, resolver, new InstalledVersions(supplies)).tool());
    tools.addAll(new InstallTools(supplies).tools());
    tools.addAll(new PolicyTools(context, catalog, resolver, index::catchUp).tools());
    tools.add(new ReviewSkill(context, catalog, resolver).tool());
    tools.add(new ListVersions(context, catalog, resolver, gate).tool());
    tools.add(new Rescan(context, catalog, index::catchUp).tool());
    return tools;
  }

  private List<Tool<?, ?>> learning() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new RateSkill(context, searches).tool());
    tools.addAll(new OwnRating(context, resolver).tools());
    tools.add(new RatingSettingsTools(context).tool());
    tools.addAll(new StarTools(context, catalog, resolver).tools());
    tools.add(new ActivityTools(context).tool());
    tools.addAll(new IssueReports(context).tools());
    tools.addAll(new Benchmark(context, catalog, resolver).tools());
    return tools;
  }

  private List<Tool<?, ?>> hosts() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new SetUpHosts(context).tool());
    tools.add(new SaveSkillZip(context.environment()).tool());
    tools.add(new ReportRecurringTasks(context.environment(), this::skillsFor).tool());
    tools.addAll(new SkillsExtension(context, catalog, resolver, loads).tools());
    return tools;
  }

  private List<Tool<?, ?>> serving() {
    return List.of(
        new GetStats(context).tool(),
        new WeeklyDigest(context).tool(),
        new ListCopies(resolver, finder, catalog, index).tool(),
        new PackSkill(catalog, resolver).tool(),
        new CatalogMatcher(context, catalog, resolver).tool(),
        new GetSkillVersions(supplies, catalog).tool(),
        new RankDraft(catalog, finder).tool());
  }

  private List<String> skillsFor(String query, Call call) {
    return finder
        .get()
        .find(query, List.of(), SKILLS_FOR_A_HABIT, call.progress())
        .candidates()
        .stream()
        .map(candidate -> candidate.skill().ref().toString())
        .toList();
  }
}
