package dev.selvedge.skills;

import dev.selvedge.api.Call;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.skills.benchmark.Benchmark;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.change.DiffSkill;
import dev.selvedge.skills.extension.SkillsExtension;
import dev.selvedge.skills.habits.ReportSessions;
import dev.selvedge.skills.install.InstallTools;
import dev.selvedge.skills.learning.Activity;
import dev.selvedge.skills.learning.IssueReports;
import dev.selvedge.skills.learning.Loads;
import dev.selvedge.skills.learning.RateSkill;
import dev.selvedge.skills.learning.RatingChoices;
import dev.selvedge.skills.learning.Stars;
import dev.selvedge.skills.load.Resolver;
import dev.selvedge.skills.load.Searches;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.policy.PolicyTools;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.scan.LintSkill;
import dev.selvedge.skills.scan.Rescan;
import dev.selvedge.skills.scan.ScanSkill;
import dev.selvedge.skills.scan.Scanners;
import dev.selvedge.skills.setup.SetUpHosts;
import dev.selvedge.skills.shortlist.LoadPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The tools around finding and loading: set-up, trust, installing and learning.
 *
 * @param reindex brings the index level with the catalog's verdicts
 */
record DailyUse(
    ToolsetContext context,
    Supplier<Catalog> catalog,
    Resolver resolver,
    Searches searches,
    Supplier<Finder> finder,
    Consumer<Progress> reindex) {
  static final List<Setting<?>> SETTINGS =
      List.of(
          LoadPolicy.SETTING,
          InstalledSkills.CONSENT,
          InstalledSkills.EXCLUDE,
          Policy.WITHHOLD_WARNINGS,
          Policy.REQUIRED_SCANNERS,
          Policy.MAX_AGE_DAYS,
          Scanners.SETTING,
          Benchmark.AGENT,
          Benchmark.CHECK,
          Benchmark.TIMEOUT);

  private static final int SKILLS_FOR_A_HABIT = 3;

  List<Tool<?, ?>> tools() {
    List<Tool<?, ?>> tools = new ArrayList<>();
    tools.add(new ScanSkill(context, catalog, resolver).tool());
    tools.add(new LintSkill(context.environment()).tool());
    tools.add(new DiffSkill(context, catalog, resolver).tool());
    tools.addAll(new InstallTools(context, catalog, resolver).tools());
    tools.addAll(new PolicyTools(context, catalog, resolver, reindex).tools());
    tools.add(new Rescan(context, catalog, reindex).tool());
    tools.add(new RateSkill(context, searches).tool());
    tools.add(new RatingChoices(context).tool());
    tools.addAll(new Stars(context, catalog, resolver).tools());
    tools.add(new Activity(context).tool());
    tools.addAll(new IssueReports(context).tools());
    tools.addAll(new Benchmark(context, catalog, resolver).tools());
    tools.add(new SetUpHosts(context).tool());
    tools.add(new ReportSessions(context.environment(), this::skillsFor).tool());
    tools.addAll(new SkillsExtension(context, catalog, new Loads(context, searches)).tools());
    return tools;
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
