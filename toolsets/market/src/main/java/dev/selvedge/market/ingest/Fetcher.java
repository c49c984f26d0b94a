package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Folders;
import dev.selvedge.formats.file.ProcessLock;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.market.store.Minutes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Downloads from Binance's public archive, then imports. */
public final class Fetcher {
  public static final Setting<String> ARCHIVE =
      new Setting<>(
          "market.archive_url",
          String.class,
          "https://data.binance.vision",
          "Where `market fetch` downloads from");

  enum Data {
    KLINES,
    FUNDING,
    METRICS,
    TRADES
  }

  record Input(
      @Doc("Such as BTCUSDT") @Positional("SYMBOL") @Range(min = 1, max = 800) List<String> symbols,
      @Doc("The first UTC day") String from,
      @Doc("The last UTC day") String to,
      @Doc("What to download; klines and funding by default") List<Data> data) {}

  private final ToolsetContext context;
  private final Importer importer;

  public Fetcher(ToolsetContext context, Importer importer) {
    this.context = context;
    this.importer = importer;
  }

  public Tool<?, ?> tool() {
    return Tool.named("fetch_market_data", Input.class, Importer.Imported.class)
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
        .view(Importer.Imported::view)
        .handler(this::fetch);
  }

  private Importer.Imported fetch(Input input, Call call) {
    LocalDate from = LocalDate.ofInstant(Minutes.require(input.from(), "from"), ZoneOffset.UTC);
    LocalDate to = LocalDate.ofInstant(Minutes.require(input.to(), "to"), ZoneOffset.UTC);
    if (from.isAfter(to) || from.getYear() < 2019 || to.isAfter(from.plusYears(20))) {
      throw ToolError.invalid(
          "Give a period that starts in 2019 or later, with --from before --to.");
    }
    Findings findings = new Findings();
    List<Path> files = new ArrayList<>();
    try (ProcessLock _ =
            ProcessLock.acquire(
                Folders.createPrivate(context.folder()).resolve("fetch.lock"),
                "Waiting for another download",
                call.progress());
        HttpClient client =
            HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(15))
                .build()) {
      for (String typed : input.symbols()) {
        if (!typed.matches("[\\p{L}\\p{N}_]{1,40}")) {
          throw ToolError.invalid("A symbol has letters and digits, such as BTCUSDT.");
        }
        String symbol = typed.toUpperCase(Locale.ROOT);
        for (Data data :
            input.data().isEmpty() ? List.of(Data.KLINES, Data.FUNDING) : input.data()) {
          for (YearMonth month = YearMonth.from(from);
              !month.isAfter(YearMonth.from(to));
              month = month.plusMonths(1)) {
            List<LocalDate> days =
                month
                    .atDay(1)
                    .datesUntil(month.plusMonths(1).atDay(1))
                    .filter(day -> !day.isBefore(from) && !day.isAfter(to))
                    .toList();
            boolean monthly =
                data == Data.FUNDING
                    || (data != Data.METRICS && days.size() == month.lengthOfMonth());
            // A month that has just ended is published only by the day.
            Optional<Path> whole =
                monthly
                    ? download(client, address(data, symbol, "monthly", month), call)
                    : Optional.empty();
            whole.ifPresent(files::add);
            for (Object period :
                whole.isPresent() ? List.of() : data == Data.FUNDING ? List.of(month) : days) {
              String address =
                  address(data, symbol, data == Data.FUNDING ? "monthly" : "daily", period);
              (data == Data.FUNDING ? whole : download(client, address, call))
                  .ifPresentOrElse(
                      files::add,
                      () ->
                          findings.add(
                              Findings.Sort.SKIPPED_FILE,
                              Path.of(address),
                              0,
                              "The archive does not have it."));
            }
          }
        }
      }
      return importer.run(files, null, findings, call.progress());
    }
  }

  private static String address(Data data, String symbol, String cadence, Object period) {
    String type =
        switch (data) {
          case KLINES -> "klines";
          case FUNDING -> "fundingRate";
          case METRICS -> "metrics";
          case TRADES -> "aggTrades";
        };
    return "data/futures/um/"
        + cadence
        + "/"
        + type
        + "/"
        + symbol
        + (data == Data.KLINES ? "/1m/" + symbol + "-1m" : "/" + symbol + "-" + type)
        + "-"
        + period
        + ".zip";
  }

  private Optional<Path> download(HttpClient client, String address, Call call) {
    call.progress().checkCancelled();
    Path file =
        Folders.createPrivate(context.folder().resolve("downloads"))
            .resolve(address.replaceAll(".*/", ""));
    call.progress().report("Downloading " + file.getFileName(), 0, 0);
    Path part = Path.of(file + ".part");
    Path checksum = Path.of(file + ".CHECKSUM");
    try {
      if (!Files.exists(file)) {
        if (!transfer(client, address, part)) {
          return Optional.empty();
        }
        Files.deleteIfExists(checksum);
        transfer(client, address + ".CHECKSUM", checksum);
        Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
      } else if (Files.exists(checksum)
          && !Files.readString(checksum).startsWith(Sha256.of(file))) {
        Files.delete(file);
        return download(client, address, call);
      }
      return Optional.of(file);
    } catch (IOException e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "Could not download "
              + file.getFileName()
              + " ("
              + requireNonNullElse(e.getMessage(), "no connection")
              + "). Run the command again to resume.",
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ToolError(ErrorCode.CANCELLED, "The call was cancelled.", e);
    }
  }

  /** Continues a file from where it ends, and says whether the archive has it. */
  private boolean transfer(HttpClient client, String address, Path file)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create(context.setting(ARCHIVE).replaceAll("/+$", "") + "/" + address))
            .timeout(Duration.ofMinutes(2));
    if (Files.exists(file)) {
      request.header("Range", "bytes=" + Files.size(file) + "-");
    }
    HttpResponse<InputStream> reply =
        client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream body = reply.body()) {
      int status = reply.statusCode();
      if (status == 404 || status == 416) {
        return status == 416;
      }
      if (status != 200 && status != 206) {
        throw new IOException("HTTP " + status);
      }
      try (OutputStream out =
          Files.newOutputStream(
              file,
              StandardOpenOption.CREATE,
              status == 206 ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING)) {
        body.transferTo(out);
      }
      return true;
    }
  }
}
