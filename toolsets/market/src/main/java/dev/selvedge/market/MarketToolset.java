package dev.selvedge.market;

import dev.selvedge.api.BuiltInSkill;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Migration;
import dev.selvedge.api.db.Sql;
import dev.selvedge.api.web.Route;
import dev.selvedge.market.alert.AlertPages;
import dev.selvedge.market.alert.AlertTools;
import dev.selvedge.market.guide.GrammarTools;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.guide.Prompts;
import dev.selvedge.market.guide.StudyProposalTools;
import dev.selvedge.market.ingest.BinanceDownloader;
import dev.selvedge.market.ingest.DemoData;
import dev.selvedge.market.ingest.Importer;
import dev.selvedge.market.ingest.MarketRemover;
import dev.selvedge.market.moment.MomentTools;
import dev.selvedge.market.moment.MoveInvestigations;
import dev.selvedge.market.moment.MovePrecursorStudy;
import dev.selvedge.market.moment.ScreenshotCheck;
import dev.selvedge.market.report.ReplayTools;
import dev.selvedge.market.report.ReportPages;
import dev.selvedge.market.report.SavedReportTools;
import dev.selvedge.market.sector.SectorTools;
import dev.selvedge.market.sector.Sectors;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.MarketFileStore;
import dev.selvedge.market.study.BaseRate;
import dev.selvedge.market.study.ComparisonTools;
import dev.selvedge.market.study.OccurrenceList;
import dev.selvedge.market.study.RunHistory;
import dev.selvedge.market.study.RunScan;
import dev.selvedge.market.study.StudyContext;
import dev.selvedge.market.trade.RunTrades;
import dev.selvedge.market.trade.TradeCommand;
import dev.selvedge.market.workbench.MomentPages;
import dev.selvedge.market.workbench.StudyPages;
import dev.selvedge.market.workbench.TradePages;
import dev.selvedge.market.workbench.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Assembles the market's tools, pages and settings. */
public final class MarketToolset implements Toolset {
  private final ToolsetContext context;
  private final Lazy<MarketDataStore> dataStore;
  private final Lazy<StudyContext> studyContext;

  public MarketToolset(ToolsetContext context) {
    this.context = context;
    dataStore = new Lazy<>(() -> new MarketDataStore(context));
    studyContext = new Lazy<>(() -> new StudyContext(context, dataStore.get()));
  }

  @Override
  public List<Tool<?, ?>> tools() {
    Importer importer = new Importer(dataStore, context.environment());
    Sectors sectors = new Sectors(context);
    List<Tool<?, ?>> tools =
        new ArrayList<>(
            List.of(
                importer.tool(),
                new BinanceDownloader(context, importer).tool(),
                new DemoData(dataStore).tool(),
                MarketRemover.tool(dataStore),
                BaseRate.tool(studyContext),
                RunHistory.tool(context),
                OccurrenceList.tool(studyContext),
                RunTrades.tool(studyContext),
                TradeCommand.tool(context.environment(), studyContext)));
    tools.addAll(GrammarTools.tools(dataStore));
    tools.addAll(new MarketListTools(dataStore, sectors).tools());
    tools.addAll(new SectorTools(context.environment(), sectors, dataStore).tools());
    tools.addAll(new RunScan(studyContext).tools());
    tools.addAll(new ComparisonTools(studyContext).tools());
    tools.addAll(new StudyProposalTools(context, studyContext, sectors).tools());
    tools.addAll(new MomentTools(dataStore).tools());
    tools.addAll(new ScreenshotCheck(dataStore).tools());
    tools.addAll(new MoveInvestigations(studyContext).tools());
    tools.add(MovePrecursorStudy.tool(studyContext));
    tools.addAll(new SavedReportTools(context, studyContext).tools());
    tools.addAll(ReplayTools.tools(context.environment(), dataStore));
    tools.addAll(new AlertTools(context, studyContext).tools());
    tools.addAll(Prompts.tools());
    return tools;
  }

  @Override
  public Map<String, String> commandGroups() {
    return Map.of(
        "market",
        "Research recorded market data.",
        "market sectors",
        "Group markets by tags.",
        "market alerts",
        "Watch newly imported data for saved conditions.");
  }

  @Override
  public String instructions() {
    return "Market questions: propose with prepare_study, wait for approval, then run_scan.";
  }

  @Override
  public boolean isConfigured() {
    return MarketFileStore.isInUse(context);
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        BinanceDownloader.ARCHIVE,
        MarketFileStore.S3_URL,
        MarketFileStore.S3_REGION,
        MarketDataStore.CACHE,
        MarketDataStore.THREADS);
  }

  @Override
  public List<Migration> migrations() {
    return List.of(
        new Migration(MarketToolset.class, "1-studies.sql"),
        new Migration(MarketToolset.class, "2-sectors-and-alerts.sql"),
        new Migration(MarketToolset.class, "3-reports-and-history.sql"));
  }

  @Override
  public Map<String, Integer> forget(Sql sql, String caller) {
    Map<String, Integer> erased = new TreeMap<>();
    erased.put(
        "market_variants", sql.update("DELETE FROM market_variant WHERE caller = ?", caller));
    erased.put("market_runs", sql.update("DELETE FROM market_run WHERE caller = ?", caller));
    erased.put(
        "market_report_authors",
        sql.update(
            "UPDATE market_report SET caller = NULL, author = NULL WHERE caller = ?", caller));
    erased.values().removeIf(it -> it == 0);
    return erased;
  }

  @Override
  public List<Route> routes() {
    RunScan scans = new RunScan(studyContext);
    return Stream.of(
            new Workbench(studyContext).routes(),
            new StudyPages(scans).routes(),
            new TradePages(studyContext).routes(),
            new MomentPages(studyContext).routes(),
            ReportPages.routes(),
            AlertPages.routes())
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public List<BuiltInSkill> builtInSkills() {
    return List.of(new BuiltInSkill(MarketToolset.class, "market-study"));
  }

  @Override
  public void close() {
    dataStore.ifMade(MarketDataStore::close);
  }
}
