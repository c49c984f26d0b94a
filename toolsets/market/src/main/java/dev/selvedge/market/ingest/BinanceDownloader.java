package dev.selvedge.market.ingest;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.sources.SourceDownloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Downloads from Binance's public archive, then imports. */
public final class BinanceDownloader {
  public static final Setting<String> ARCHIVE =
      new Setting<>(
          "market.archive_url",
          String.class,
          "https://data.binance.vision",
          "Where `market fetch` downloads from");

  record Input(
      @Doc("Such as BTCUSDT") @Positional("SYMBOL") @Range(min = 1, max = 800) List<String> symbols,
      @Doc("The first UTC day") String from,
      @Doc("The last UTC day") String to,
      @Doc("What to download; klines and funding by default") List<BinanceDataset> data) {}

  private final ToolsetContext context;
  private final Importer importer;

  public BinanceDownloader(ToolsetContext context, Importer importer) {
    this.context = context;
    this.importer = importer;
  }

  public Tool<?, ?> tool() {
    return Tool.named("fetch_market_data", Input.class, ImportResult.class)
        .description(
            "Downloads USDT-M files from Binance's public archive, verifies and imports them. Run"
                + " it again to resume.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.OPEN_WORLD, Trait.IDEMPOTENT)
        .command(
            "market fetch",
            "Download and import from Binance's archive.",
            "market fetch BTCUSDT --from 2026-02-01 --to 2026-02-28")
        .view(ImportResult::view)
        .handler(this::fetch);
  }

  private ImportResult fetch(Input input, Call call) {
    LocalDate from =
        LocalDate.ofInstant(EpochMinutes.require(input.from(), "from"), ZoneOffset.UTC);
    LocalDate to = LocalDate.ofInstant(EpochMinutes.require(input.to(), "to"), ZoneOffset.UTC);
    if (from.isAfter(to) || from.getYear() < 2019 || to.isAfter(from.plusYears(20))) {
      throw ToolError.invalid(
          "Give a period that starts in 2019 or later, with --from before --to.");
    }
    if (!input.symbols().stream().allMatch(it -> it.matches("[\\p{L}\\p{N}_]{1,40}"))) {
      throw ToolError.invalid("A symbol has letters and digits, such as BTCUSDT.");
    }
    LocalDate today = LocalDate.ofInstant(context.clock().instant(), ZoneOffset.UTC);
    if (!from.isBefore(today)) {
      throw ToolError.invalid("A day is published once it has ended. Give an earlier --from.");
    }
    Map<YearMonth, List<LocalDate>> months =
        from.datesUntil(to.isBefore(today) ? to.plusDays(1) : today)
            .collect(Collectors.groupingBy(YearMonth::from, TreeMap::new, Collectors.toList()));
    ImportNotices findings = new ImportNotices();
    List<Path> files = new ArrayList<>();
    try (ProcessLock _ =
        ProcessLock.acquire(
            Folders.createPrivate(context.folder()).resolve("fetch.lock"),
            "Waiting for another download",
            call.progress())) {
      for (String symbol : input.symbols()) {
        for (BinanceDataset data :
            input.data().isEmpty()
                ? List.of(BinanceDataset.KLINES, BinanceDataset.FUNDING)
                : input.data()) {
          months
              .values()
              .forEach(
                  days ->
                      files.addAll(
                          month(data, symbol.toUpperCase(Locale.ROOT), days, findings, call)));
        }
      }
      return importer.run(files, ImportOptions.NONE, findings, call.progress());
    }
  }

  /** A month that has just ended is published only by the day. */
  private List<Path> month(
      BinanceDataset data, String symbol, List<LocalDate> days, ImportNotices findings, Call call) {
    YearMonth month = YearMonth.from(days.getFirst());
    String monthly = data.address(symbol, month);
    if (data.isDaily() && data.isMonthly() && days.size() == month.lengthOfMonth()) {
      Optional<Path> whole = download(data, monthly, call);
      if (whole.isPresent()) {
        return List.of(whole.orElseThrow());
      }
    }
    List<Path> files = new ArrayList<>();
    for (String address :
        data.isDaily()
            ? days.stream().map(day -> data.address(symbol, day)).toList()
            : List.of(monthly)) {
      download(data, address, call)
          .ifPresentOrElse(
              files::add,
              () ->
                  findings.add(
                      ImportNotices.Sort.SKIPPED_FILE,
                      Path.of(address),
                      0,
                      "The archive does not have it."));
    }
    return files;
  }

  private Optional<Path> download(BinanceDataset data, String address, Call call) {
    call.progress().checkCancelled();
    Path file =
        Folders.createPrivate(context.folder().resolve("downloads").resolve(data.folder()))
            .resolve(address.replaceAll(".*/", ""));
    call.progress().report("Downloading " + file.getFileName(), 0, 0);
    String url = context.setting(ARCHIVE).replaceAll("/+$", "") + "/" + address;
    Path part = Path.of(file + ".part");
    Path checksum = Path.of(file + ".CHECKSUM");
    SourceDownloader web = new SourceDownloader(context.environment(), call.progress());
    try {
      if (Files.exists(file) && DataFile.matches(file, checksum)) {
        return Optional.of(file);
      }
      Files.deleteIfExists(file);
      if (!web.resume(url, part)) {
        return Optional.empty();
      }
      Files.deleteIfExists(checksum);
      web.resume(url + ".CHECKSUM", checksum);
      return Optional.of(Files.move(part, file, StandardCopyOption.ATOMIC_MOVE));
    } catch (IOException e) {
      throw ToolError.io("keep " + file, e);
    } catch (ToolError e) {
      throw new ToolError(
          e.code(), e.getMessage() + " The same command resumes at " + file.getFileName() + ".", e);
    }
  }
}
