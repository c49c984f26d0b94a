package dev.selvedge.gateway.demo;

import static dev.selvedge.gateway.demo.Endpoint.row;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Five made-up appliances with planted faults. In every month oslo is down for three hours and pune
 * for twelve minutes, one of pune's underlay tunnels never comes up, and lima sends no statistics.
 * Lima has been unreachable for two hours, and oslo had an outage of 45 minutes two days ago, just
 * after a change. As on a real Orchestrator, times in the wrong unit find nothing.
 */
final class Network {
  private static final long HOUR = 3_600;
  private static final long DAY = 24 * HOUR;

  /**
   * {@code peak} is the load on wan0 from 09:00 to 17:00, in percent; otherwise it is a quarter of
   * that.
   */
  private record Site(
      String nePk,
      String name,
      String city,
      String version,
      int minutesDown,
      int kbps,
      int peak,
      int backupAge,
      int licenceDays) {
    boolean isSilent() {
      return peak == 0;
    }

    double bytesIn(long hourStart, String link) {
      long hour = hourStart / HOUR % 24;
      return kbps
          * 1_000.0
          / 8
          * HOUR
          * peak
          / 100
          * (hour >= 9 && hour < 17 ? 1 : 0.25)
          * (link.equals("wan1") ? 0.5 : 1);
    }
  }

  private static final List<Site> SITES =
      List.of(
          new Site("1.NE", "hq-london", "London", "9.6.2.1_107093", 0, 1_000_000, 48, 1, 400),
          new Site("2.NE", "dc-frankfurt", "Frankfurt", "9.6.2.1_107093", 0, 1_000_000, 68, 2, 400),
          new Site("3.NE", "branch-oslo", "Oslo", "9.5.4.0_104211", 180, 100_000, 92, 45, 30),
          new Site("4.NE", "branch-lima", "Lima", "9.3.8.0_96120", 0, 50_000, 0, -1, -3),
          new Site("5.NE", "branch-pune", "Pune", "9.6.2.1_107093", 12, 200_000, 36, 6, 400));
  private static final List<String> LINKS = List.of("wan0", "wan1", "lan0");

  private final Clock clock;
  private final long started;
  private final Map<String, JsonNode> settings = new HashMap<>();
  private final Map<String, JsonNode> addressGroups = new TreeMap<>();

  Network(Clock clock) {
    this.clock = clock;
    this.started = clock.instant().getEpochSecond();
  }

  List<Endpoint> endpoints() {
    return List.of(
        Endpoint.of(
            "GET /gms/versions",
            "Get the Orchestrator's release",
            _ -> row("current", "9.7.1.40012", "installed", List.of("9.7.1.40012"))),
        Endpoint.of(
            "GET /appliance nePk",
            "List appliances with their state",
            asked ->
                SITES.stream()
                    .filter(site -> site.nePk().startsWith(asked.text("nePk")))
                    .map(
                        site ->
                            row(
                                "nePk",
                                site.nePk(),
                                "hostName",
                                site.name(),
                                "site",
                                site.city(),
                                "model",
                                "EC-V",
                                "softwareVersion",
                                site.version(),
                                "state",
                                site.isSilent() ? 2 : 1,
                                "rebootRequired",
                                site.minutesDown() == 12,
                                "password",
                                "simulated-" + site.name()))
                    .toList()),
        Endpoint.of("DELETE /appliance nePk*", "Delete an appliance", _ -> row()),
        Endpoint.of(
            "GET /appliance/rest nePk* url*",
            "Read from an appliance's own API",
            asked ->
                settings.getOrDefault(
                    site(asked).nePk() + asked.text("url"),
                    row(
                        "10.0.0.1",
                        row(
                            "remote_as",
                            65_001,
                            "password",
                            "simulated-bgp-secret",
                            "enable",
                            true)))),
        Endpoint.of(
            "POST /appliance/rest nePk* url*",
            "Change an appliance through its own API",
            asked -> store(settings, site(asked).nePk() + asked.text("url"), asked.body())),
        Endpoint.of(
            "GET /ipObjects/addressGroup name",
            "List address groups",
            asked ->
                asked.text("name").isEmpty()
                    ? List.copyOf(addressGroups.values())
                    : Optional.ofNullable(addressGroups.get(asked.text("name")))
                        .orElseThrow(() -> ToolError.notFound("No such group"))),
        Endpoint.of(
            "POST /ipObjects/addressGroup",
            "Create or update an address group",
            asked -> store(addressGroups, asked.body().path("name").asString(""), asked.body())),
        Endpoint.of(
            "DELETE /ipObjects/addressGroup name*",
            "Delete an address group",
            asked -> row("deleted", addressGroups.remove(asked.text("name")) != null)),
        Endpoint.of("GET /authentication/logout", "End the session", _ -> row()),
        Endpoint.of(
            "GET /stats/config/availabilityThreshold", "Get availability thresholds", _ -> row()),
        Endpoint.of(
            "GET /stats/aggregate/availability/appliance nePk* date* granularity*",
            "Get an appliance's availability",
            asked ->
                site(asked).isSilent()
                    ? List.of()
                    : List.of(
                        row(
                            "samplecount",
                            minutesIn(asked),
                            "appliancereachability",
                            minutesIn(asked) - site(asked).minutesDown()))),
        Endpoint.of(
            "GET /stats/aggregate/availability/tunnel nePk* date* granularity* overlayId*",
            "Get the availability of an appliance's tunnels",
            this::tunnelAvailability),
        Endpoint.of(
            "POST /alarm/appliance view from to maxAlarms",
            "List appliance alarms",
            asked ->
                alarms(asked)
                    .filter(
                        alarm ->
                            asked
                                .body()
                                .path("nePks")
                                .valueStream()
                                .anyMatch(alarm.path("applianceId")::equals))
                    .toList()),
        Endpoint.of(
            "GET /alarm/gms view from to maxAlarms",
            "List the Orchestrator's alarms",
            _ -> List.of()),
        Endpoint.of(
            "GET /alarm/count/appliance",
            "Count active alarms by appliance",
            _ ->
                List.of(
                    row("applianceId", "4.NE", "numOfCriticalAlarms", 1),
                    row("applianceId", "5.NE", "numOfMajorAlarms", 1))),
        Endpoint.of(
            "GET /health/alarmPeriodSummary applianceId* from* to*",
            "Count an appliance's alarms in a period",
            asked ->
                row(
                    "alarmCountsInPeriod",
                    alarms(asked)
                        .filter(
                            alarm ->
                                alarm
                                    .path("applianceId")
                                    .asString()
                                    .equals(asked.text("applianceId")))
                        .collect(
                            Collectors.groupingBy(
                                alarm -> alarm.path("severity").asString(),
                                Collectors.counting())))),
        Endpoint.of(
            "POST /health",
            "Get hourly health",
            asked ->
                bySite(
                    site ->
                        hours(
                                asked.body().path("from").asLong(0),
                                asked.body().path("to").asLong(0) - 1)
                            .mapToObj(
                                hour ->
                                    row(
                                        "time",
                                        hour,
                                        "blank",
                                        false,
                                        "status",
                                        site.isSilent() && hour >= started - 2 * HOUR
                                            ? "CRITICAL"
                                            : "HEALTHY"))
                            .toList())),
        Endpoint.of(
            "GET /tunnels2/physical operStatus alias",
            "List underlay tunnels",
            _ ->
                bySite(
                    site ->
                        row(
                            "tunnel_1",
                            row(
                                "alias",
                                "to-hub-mpls",
                                "operStatus",
                                site.isSilent() ? "Down" : "Up - Active"),
                            "tunnel_2",
                            row(
                                "alias",
                                "to-hub-internet",
                                "operStatus",
                                site.isSilent() || site.minutesDown() == 12
                                    ? "Down"
                                    : "Up - Idle")))),
        Endpoint.of(
            "GET /tunnels2/bonded operStatus alias",
            "List overlay tunnels",
            _ ->
                bySite(
                    site ->
                        row(
                            "bondedTunnel_1",
                            row(
                                "alias",
                                "to-hub-default",
                                "operStatus",
                                site.isSilent() ? "Down" : "Up - Active")))),
        Endpoint.of(
            "GET /maintenanceMode",
            "List appliances in maintenance",
            _ -> row("pauseOrchestration", List.of())),
        Endpoint.of(
            "POST /stats/aggregate/interface startTime* endTime* granularity* trafficType",
            "Total the traffic of interfaces",
            asked ->
                SITES.stream()
                    .filter(site -> !site.isSilent() && hours(asked).findAny().isPresent())
                    .flatMap(site -> LINKS.stream().map(link -> totals(site, link, asked)))
                    .toList()),
        Endpoint.of(
            "GET /stats/timeseries/interface nePk* interfaceName startTime* endTime* granularity*"
                + " trafficType*",
            "Get an interface's hourly traffic",
            asked ->
                hours(asked)
                    .filter(hour -> hour >= now() - 14 * DAY)
                    .mapToObj(
                        hour ->
                            row(
                                "timestamp",
                                hour,
                                "tx_bytes",
                                site(asked).bytesIn(hour, asked.text("interfaceName")),
                                "rx_bytes",
                                0,
                                "max_bw_tx",
                                site(asked).kbps(),
                                "max_bw_rx",
                                site(asked).kbps()))
                    .toList()),
        Endpoint.of(
            "GET /stats/timeseries/interfaceOverlay nePk* startTime* endTime* granularity*",
            "Get daily traffic by interface",
            asked ->
                hours(asked)
                    .filter(hour -> hour % DAY == 0 && !site(asked).isSilent())
                    .boxed()
                    .flatMap(
                        day ->
                            LINKS.stream()
                                .map(
                                    link ->
                                        row(
                                            "TIMESTAMP",
                                            day,
                                            "INTERFACE",
                                            link,
                                            "ISWANSIDE",
                                            link.startsWith("wan"),
                                            "TX_BYTES",
                                            hours(day, day + DAY - 1)
                                                .mapToDouble(
                                                    hour -> site(asked).bytesIn(hour, link))
                                                .sum(),
                                            "MAX_BW_TX",
                                            site(asked).kbps())))
                    .toList()),
        Endpoint.of(
            "GET /gmsLicense",
            "Get the Orchestrator's licence",
            _ ->
                row(
                    "code",
                    0,
                    "daysToExpiration",
                    -999_999,
                    "licenseKey",
                    "simulated-licence-key")),
        Endpoint.of(
            "GET /license/portal/appliance",
            "List appliance licences",
            _ ->
                row(
                    "data",
                    SITES.stream()
                        .map(
                            site ->
                                row(
                                    "applianceId",
                                    site.nePk(),
                                    "expirationDate",
                                    1_000 * (started + site.licenceDays() * DAY + HOUR)))
                        .toList())),
        Endpoint.of(
            "GET /appliance/backup nePk* runningConfig",
            "List an appliance's backups",
            asked ->
                site(asked).backupAge() < 0
                    ? List.of()
                    : List.of(row("id", 1, "backupTime", started - site(asked).backupAge() * DAY))),
        Endpoint.of(
            "GET /action startTime* endTime* limit logLevel",
            "Read the audit log",
            asked ->
                Stream.of(
                        row(
                            "id",
                            1,
                            "user",
                            "netops",
                            "nepk",
                            "3.NE",
                            "name",
                            "Apply template group",
                            "description",
                            "Branch routing",
                            "taskStatus",
                            "Completed",
                            "completionStatus",
                            true,
                            "startTime",
                            1_000 * (started - 2 * DAY - 600)))
                    .filter(
                        action ->
                            within(
                                action.path("startTime").asLong(),
                                asked.number("startTime"),
                                asked.number("endTime")))
                    .toList()));
  }

  private Object tunnelAvailability(Endpoint.Asked asked) {
    Site site = site(asked);
    long minutes = minutesIn(asked);
    LongStream down =
        asked.text("overlayId").equals("0")
            ? LongStream.of(
                site.minutesDown(), site.minutesDown() == 12 ? minutes : site.minutesDown())
            : LongStream.of(site.minutesDown());
    return site.isSilent()
        ? row()
        : row(
            "tunnels",
            down.mapToObj(
                    lost ->
                        row(
                            "count",
                            minutes,
                            "tunnel_state",
                            60 * lost,
                            "blackout",
                            60 * lost,
                            "brownout",
                            30 * site.minutesDown()))
                .toList());
  }

  private Stream<ObjectNode> alarms(Endpoint.Asked asked) {
    return Stream.of(
            alarm(4711, "3.NE", "CRITICAL", "Next hop is unreachable on wan0", 2 * DAY, 45),
            alarm(4712, "3.NE", "MAJOR", "Tunnel to-hub-mpls is down", 2 * DAY - 300, 30),
            alarm(4720, "2.NE", "MINOR", "Disk is nearly full", 4 * DAY, 90),
            alarm(
                4730,
                "4.NE",
                "CRITICAL",
                "The Orchestrator cannot reach this appliance",
                2 * HOUR,
                0),
            alarm(3100, "5.NE", "MAJOR", "Tunnel to-hub-internet is down", 70 * DAY, 0))
        .filter(
            alarm ->
                asked.text("view").equals("active")
                    ? !alarm.path("closed").asBoolean()
                    : within(
                        alarm.path("timeOccurredInMills").asLong(),
                        Math.max(asked.number("from"), 1_000 * (now() - 7 * DAY)),
                        asked.number("to")));
  }

  private ObjectNode alarm(
      int id, String nePk, String severity, String description, long secondsAgo, long minutes) {
    long raised = 1_000 * (started - secondsAgo);
    return row(
        "sequenceId",
        id,
        "applianceId",
        nePk,
        "severity",
        severity,
        "description",
        description,
        "serviceAffect",
        !severity.equals("MINOR"),
        "closed",
        minutes > 0,
        "timeOccurredInMills",
        raised,
        "clearedTimeInMills",
        minutes > 0 ? raised + 60_000 * minutes : 0);
  }

  private ObjectNode totals(Site site, String link, Endpoint.Asked asked) {
    return row(
        "nePk",
        site.nePk(),
        "INTERFACE",
        link,
        "TRAFFIC_TYPE",
        4,
        "SUM_TX_BYTES",
        hours(asked).mapToDouble(hour -> site.bytesIn(hour, link)).sum(),
        "SUM_RX_BYTES",
        0,
        "AVG_MAX_BW_TX",
        site.kbps(),
        "AVG_MAX_BW_RX",
        site.kbps(),
        "MIN_TIMESTAMP",
        asked.number("startTime") / DAY * DAY,
        "MAX_TIMESTAMP",
        asked.number("endTime") / DAY * DAY);
  }

  private long minutesIn(Endpoint.Asked asked) {
    LocalDate first =
        LocalDate.ofInstant(
            Binder.STRICT.bind(Json.tree(asked.text("date")), Instant.class, "date"),
            ZoneOffset.UTC);
    return Math.max(
            0, Math.min(now(), first.plusMonths(1).toEpochDay() * DAY) - first.toEpochDay() * DAY)
        / 60;
  }

  private LongStream hours(Endpoint.Asked asked) {
    return hours(asked.number("startTime"), asked.number("endTime"));
  }

  private LongStream hours(long from, long to) {
    return LongStream.rangeClosed(
            Math.ceilDiv(Math.max(from, now() - 400 * DAY), HOUR), Math.min(to, now()) / HOUR)
        .map(hour -> hour * HOUR);
  }

  private long now() {
    return clock.instant().getEpochSecond();
  }

  private static boolean within(long time, long from, long to) {
    return time >= from && time <= to;
  }

  private static Object store(Map<String, JsonNode> place, String key, JsonNode value) {
    place.put(key, value);
    return value;
  }

  private static ObjectNode bySite(Function<Site, Object> value) {
    return row(SITES.stream().flatMap(site -> Stream.of(site.nePk(), value.apply(site))).toArray());
  }

  private static Site site(Endpoint.Asked asked) {
    return SITES.stream()
        .filter(site -> site.nePk().equals(asked.text("nePk")))
        .findFirst()
        .orElseThrow(() -> new ToolError(ErrorCode.UNEXPECTED, "Internal error"));
  }
}
