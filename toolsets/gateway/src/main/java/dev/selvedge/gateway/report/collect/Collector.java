package dev.selvedge.gateway.report.collect;

import static dev.selvedge.gateway.report.collect.OrchestratorReader.query;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.gateway.report.Alarm;
import dev.selvedge.gateway.report.ReplyRows;
import dev.selvedge.gateway.report.ReportData;
import dev.selvedge.gateway.report.ReportKind;
import dev.selvedge.gateway.report.ReportRequest;
import dev.selvedge.gateway.report.figures.WanLink;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads all that one report needs. A read that fails is noted as missing, and stops no other. */
public final class Collector {
  private static final Set<ErrorCode> HOPELESS =
      Set.of(
          ErrorCode.CANCELLED, ErrorCode.UNAVAILABLE, ErrorCode.UNAUTHENTICATED, ErrorCode.STORAGE);

  private final OrchestratorReader reads;
  private final Alarms alarms;
  private final ReportRequest order;
  private final Instant now;
  private final Map<String, JsonNode> found = new TreeMap<>();
  private final Map<String, String> missing = new TreeMap<>();

  public Collector(
      OrchestratorReader reads, AlarmArchive archive, ReportRequest order, Instant now) {
    this.reads = reads;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
    this.alarms = new Alarms(reads, archive, this.now);
    this.order = order;
  }

  public ReportData collect() {
    boolean incident = order.report() == ReportKind.INCIDENT;
    boolean hasWindow = order.from() != null && order.to() != null;
    if (incident
        ? hasWindow == (order.alarmId() != null)
        : order.from() != null || order.to() != null || order.alarmId() != null) {
      throw ToolError.invalid(
          "The incident report, and no other, takes either --from with --to, or --alarm-id.");
    }
    Double target = target();
    ReportPeriod window =
        hasWindow
            ? ReportPeriod.between(requireNonNull(order.from()), requireNonNull(order.to()), now)
            : ReportPeriod.month(order, now);
    List<ReportData.Appliance> all =
        ReplyRows.with(reads.get("/appliance", query()), "nePk").stream()
            .map(ReportData.Appliance::from)
            .sorted(Comparator.comparing(ReportData.Appliance::name))
            .toList();
    List<ReportData.Appliance> scope = scope(all);
    if (order.report() != ReportKind.CAPACITY && order.report() != ReportKind.LIFECYCLE) {
      attempt("alarms", () -> Json.tree(alarms.history(scope)));
    }
    window =
        order.alarmId() == null ? window : ReportPeriod.around(alarmNamed(order.alarmId()), now);
    for (ReportKind part : order.report().parts()) {
      switch (part) {
        case AVAILABILITY -> availability(scope, window);
        case NOC -> operations(scope);
        case CAPACITY -> capacity(scope, window);
        case LIFECYCLE -> lifecycle(scope);
        case INCIDENT, EXECUTIVE -> incident(scope, window);
      }
    }
    return new ReportData(
        ReportData.FORMAT,
        order.report(),
        reads.service().name(),
        now,
        window.from(),
        window.to(),
        target,
        order.downTunnels() == ReportRequest.DownTunnels.SEPARATE,
        scope,
        all.size(),
        found,
        missing);
  }

  private @Nullable Double target() {
    String target =
        requireNonNullElse(order.target(), "orchestrator")
            .strip()
            .replace("%", "")
            .replace(',', '.');
    if (!target.matches("(?i)orchestrator|\\d{2}(\\.\\d{1,4})?")) {
      throw ToolError.invalid(
          "The target is 'orchestrator', or a percentage such as 99.5, 99.9 or 99.99.");
    }
    return target.equalsIgnoreCase("orchestrator") ? null : Double.valueOf(target);
  }

  private List<ReportData.Appliance> scope(List<ReportData.Appliance> all) {
    if (order.scope() == null
        || order.scope().matches("[\\s,;]*")
        || order.scope().strip().equalsIgnoreCase("all")) {
      return all;
    }
    return Pattern.compile("[,;]")
        .splitAsStream(order.scope())
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .map(
            name ->
                all.stream()
                    .filter(
                        one ->
                            one.nePk().equalsIgnoreCase(name) || one.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            ToolError.notFound(
                                "No appliance is called '"
                                    + name
                                    + "'."
                                    + DidYouMean.suggest(
                                        name,
                                        all.stream().map(ReportData.Appliance::name).toList()))))
        .distinct()
        .toList();
  }

  private Alarm alarmNamed(String id) {
    if (!found.containsKey("alarms")) {
      throw ToolError.invalid(
          "Alarms could not be read ("
              + missing.get("alarms")
              + "), so give --from and --to instead.");
    }
    List<Alarm> named =
        Json.bind(found.get("alarms"), Alarm.History.class).alarms().stream()
            .filter(alarm -> alarm.id().equals(id) || (alarm.nePk() + "/" + alarm.id()).equals(id))
            .toList();
    if (named.stream().map(Alarm::nePk).distinct().count() > 1) {
      throw ToolError.conflict(
          "Several appliances have an alarm "
              + id
              + ". Give one of: "
              + named.stream()
                  .map(alarm -> alarm.nePk() + "/" + id)
                  .distinct()
                  .collect(joining(", "))
              + ".");
    }
    return named.reversed().stream()
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No alarm "
                        + id
                        + " is among the last 7 days' or the archive's. Give --from and --to"
                        + " instead."));
  }

  private void availability(List<ReportData.Appliance> scope, ReportPeriod window) {
    String date = LocalDate.ofInstant(window.from(), ZoneOffset.UTC).toString();
    attempt("thresholds", () -> reads.get("/stats/config/availabilityThreshold", query()));
    forEach(
        "reachability",
        scope,
        nePk ->
            reads.get(
                "/stats/aggregate/availability/appliance",
                query("nePk", nePk, "date", date, "granularity", "month")));
    forEach(
        "underlay",
        scope,
        nePk ->
            reads.get(
                "/stats/aggregate/availability/tunnel",
                query("nePk", nePk, "date", date, "granularity", "month", "overlayId", "0")));
    forEach(
        "overlay",
        scope,
        nePk ->
            reads.get(
                "/stats/aggregate/availability/tunnel",
                query("nePk", nePk, "date", date, "granularity", "month", "overlayId", "all")));
  }

  private void operations(List<ReportData.Appliance> scope) {
    attempt("alarm counts", () -> reads.get("/alarm/count/appliance", query()));
    attempt(
        "physical tunnels",
        () -> reads.get("/tunnels2/physical", query("operStatus", true, "alias", true)));
    attempt(
        "bonded tunnels",
        () -> reads.get("/tunnels2/bonded", query("operStatus", true, "alias", true)));
    attempt("maintenance", () -> reads.get("/maintenanceMode", query()));
    attempt(
        "health",
        () ->
            reads.post(
                "/health",
                query(),
                query(
                    "nePks",
                    nePks(scope),
                    "from",
                    now.minus(Duration.ofDays(1)).getEpochSecond(),
                    "to",
                    now.getEpochSecond(),
                    "overlayId",
                    -1,
                    "verticals",
                    List.of("ALARM", "LOSS", "LATENCY", "JITTER", "MOS"))));
    alarmTotalsIfNeeded(scope, new ReportPeriod(now.minus(Alarms.KEPT_LIVE), now));
  }

  private void capacity(List<ReportData.Appliance> scope, ReportPeriod window) {
    long from = window.from().getEpochSecond();
    long to = window.to().getEpochSecond() - 1;
    if (reads.getOnly()) {
      forEach(
          "daily traffic",
          scope,
          nePk ->
              reads.get(
                  "/stats/timeseries/interfaceOverlay",
                  query("nePk", nePk, "startTime", from, "endTime", to, "granularity", "day")));
    } else {
      attempt(
          "traffic",
          () ->
              reads.post(
                  "/stats/aggregate/interface",
                  query(
                      "startTime",
                      from,
                      "endTime",
                      to,
                      "granularity",
                      "day",
                      "trafficType",
                      "all_traffic"),
                  query("nePks", nePks(scope))));
    }
    hourlyTraffic(
        WanLink.busiestFirst(scope, found, window.to()).stream()
            .limit(requireNonNullElse(order.top(), 20))
            .toList(),
        from,
        to);
  }

  private void hourlyTraffic(List<WanLink> links, long from, long to) {
    for (WanLink link : links) {
      attempt(
          link.hourlyKey(),
          () ->
              reads.get(
                  "/stats/timeseries/interface",
                  query(
                      "nePk",
                      link.appliance().nePk(),
                      "interfaceName",
                      link.name(),
                      "startTime",
                      from,
                      "endTime",
                      to,
                      "granularity",
                      "hour",
                      "trafficType",
                      "all_traffic")));
    }
    List<JsonNode> replies =
        links.stream().flatMap(link -> Stream.ofNullable(found.get(link.hourlyKey()))).toList();
    if (!replies.isEmpty()
        && replies.stream().allMatch(reply -> ReplyRows.with(reply, "tx_bytes").isEmpty())) {
      missing.put(
          "hourly traffic",
          "The Orchestrator has none for this period, as it keeps them for only about two weeks."
              + " For a P95, use --period month-to-date.");
    }
  }

  private void lifecycle(List<ReportData.Appliance> scope) {
    attempt("version", () -> reads.get("/gms/versions", query()));
    attempt("licence", () -> reads.get("/gmsLicense", query()));
    attempt("appliance licences", () -> reads.get("/license/portal/appliance", query()));
    forEach(
        "backups",
        scope,
        nePk -> reads.get("/appliance/backup", query("nePk", nePk, "runningConfig", false)));
  }

  private void incident(List<ReportData.Appliance> scope, ReportPeriod window) {
    attempt(
        "changes",
        () ->
            OrchestratorReader.window(
                window.from().minus(Duration.ofDays(1)).toEpochMilli(),
                window.to().toEpochMilli(),
                (from, to) -> {
                  JsonNode page =
                      reads.get(
                          "/action",
                          query(
                              "startTime",
                              from,
                              "endTime",
                              to,
                              "limit",
                              OrchestratorReader.pageSize(),
                              "logLevel",
                              1));
                  page.forEach(
                      row ->
                          Optional.of(row)
                              .filter(ObjectNode.class::isInstance)
                              .ifPresent(
                                  _ ->
                                      ((ObjectNode) row)
                                          .retain(
                                              "id",
                                              "user",
                                              "nepk",
                                              "name",
                                              "description",
                                              "taskStatus",
                                              "completionStatus",
                                              "startTime")));
                  return page;
                }));
    alarmTotalsIfNeeded(scope, window);
  }

  /** Where alarms cannot be listed, as with get_only, a GET still gives their numbers. */
  private void alarmTotalsIfNeeded(List<ReportData.Appliance> scope, ReportPeriod window) {
    if (!found.containsKey("alarms")) {
      forEach(
          "alarm totals",
          scope,
          nePk ->
              reads.get(
                  "/health/alarmPeriodSummary",
                  query(
                      "applianceId",
                      nePk,
                      "from",
                      window.from().toEpochMilli(),
                      "to",
                      window.to().toEpochMilli())));
    }
  }

  private static List<String> nePks(List<ReportData.Appliance> scope) {
    return scope.stream().map(ReportData.Appliance::nePk).toList();
  }

  private void forEach(
      String what, List<ReportData.Appliance> scope, Function<String, JsonNode> read) {
    for (int i = 0; i < scope.size(); i++) {
      String nePk = scope.get(i).nePk();
      reads.call().progress().report("Reading " + what, i, scope.size());
      attempt(what + "/" + nePk, () -> read.apply(nePk));
    }
  }

  private void attempt(String key, Supplier<JsonNode> read) {
    try {
      found.put(key, read.get());
    } catch (ToolError e) {
      if (HOPELESS.contains(e.code())) {
        throw e;
      }
      missing.put(key, Texts.shorten(e.getMessage(), 240));
    }
  }
}
