package dev.selvedge.gateway.demo;

import static dev.selvedge.gateway.demo.SimulatedEndpoint.row;
import static dev.selvedge.gateway.demo.SimulatedTime.DAY;

import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;
import tools.jackson.databind.node.ObjectNode;

/** The simulated figures of availability and traffic. */
record Statistics(SimulatedTime time) {
  private static final List<String> LINKS = List.of("wan0", "wan1", "lan0");

  List<SimulatedEndpoint> endpoints() {
    return List.of(
        SimulatedEndpoint.of(
            "GET /stats/config/availabilityThreshold", "Get availability thresholds", _ -> row()),
        SimulatedEndpoint.of(
            "GET /stats/aggregate/availability/appliance nePk* date* granularity*",
            "Get an appliance's availability",
            this::reachability),
        SimulatedEndpoint.of(
            "GET /stats/aggregate/availability/tunnel nePk* date* granularity* overlayId*",
            "Get the availability of an appliance's tunnels",
            this::tunnelAvailability),
        SimulatedEndpoint.of(
            "POST /stats/aggregate/interface startTime* endTime* granularity* trafficType",
            "Total the traffic of interfaces",
            this::totals),
        SimulatedEndpoint.of(
            "GET /stats/timeseries/interface nePk* interfaceName startTime* endTime* granularity*"
                + " trafficType*",
            "Get an interface's hourly traffic",
            this::hourly),
        SimulatedEndpoint.of(
            "GET /stats/timeseries/interfaceOverlay nePk* startTime* endTime* granularity*",
            "Get daily traffic by interface",
            this::daily));
  }

  private List<ObjectNode> reachability(SimulatedEndpoint.Asked asked) {
    SimulatedAppliance site = SimulatedAppliance.of(asked);
    long minutes = minutesIn(asked);
    return site.isSilent()
        ? List.of()
        : List.of(
            row("samplecount", minutes, "appliancereachability", minutes - site.minutesDown()));
  }

  private ObjectNode tunnelAvailability(SimulatedEndpoint.Asked asked) {
    SimulatedAppliance site = SimulatedAppliance.of(asked);
    long minutes = minutesIn(asked);
    LongStream down =
        asked.text("overlayId").equals("0")
            ? LongStream.of(site.minutesDown(), site.hasDeadTunnel() ? minutes : site.minutesDown())
            : LongStream.of(site.minutesDown());
    List<ObjectNode> tunnels =
        down.mapToObj(
                lost ->
                    Json.object()
                        .put("count", minutes)
                        .put("tunnel_state", 60 * lost)
                        .put("blackout", 60 * lost)
                        .put("brownout", 30 * site.minutesDown()))
            .toList();
    return site.isSilent() ? row() : row("tunnels", tunnels);
  }

  private List<ObjectNode> totals(SimulatedEndpoint.Asked asked) {
    return SimulatedAppliance.ALL.stream()
        .filter(site -> !site.isSilent() && hours(asked).findAny().isPresent())
        .flatMap(site -> LINKS.stream().map(link -> totalOf(site, link, asked)))
        .toList();
  }

  private ObjectNode totalOf(SimulatedAppliance site, String link, SimulatedEndpoint.Asked asked) {
    return Json.object()
        .put("nePk", site.nePk())
        .put("INTERFACE", link)
        .put("TRAFFIC_TYPE", 4)
        .put("SUM_TX_BYTES", hours(asked).mapToDouble(hour -> site.bytesIn(hour, link)).sum())
        .put("SUM_RX_BYTES", 0)
        .put("AVG_MAX_BW_TX", site.kbps())
        .put("AVG_MAX_BW_RX", site.kbps())
        .put("MIN_TIMESTAMP", asked.number("startTime") / DAY * DAY)
        .put("MAX_TIMESTAMP", asked.number("endTime") / DAY * DAY);
  }

  private List<ObjectNode> hourly(SimulatedEndpoint.Asked asked) {
    SimulatedAppliance site = SimulatedAppliance.of(asked);
    return hours(asked)
        .filter(hour -> hour >= time.now() - 14 * DAY)
        .mapToObj(
            hour ->
                Json.object()
                    .put("timestamp", hour)
                    .put("tx_bytes", site.bytesIn(hour, asked.text("interfaceName")))
                    .put("rx_bytes", 0)
                    .put("max_bw_tx", site.kbps())
                    .put("max_bw_rx", site.kbps()))
        .toList();
  }

  private List<ObjectNode> daily(SimulatedEndpoint.Asked asked) {
    SimulatedAppliance site = SimulatedAppliance.of(asked);
    return hours(asked)
        .filter(hour -> hour % DAY == 0 && !site.isSilent())
        .boxed()
        .flatMap(day -> LINKS.stream().map(link -> dayOf(site, link, day, asked.number("endTime"))))
        .toList();
  }

  private ObjectNode dayOf(SimulatedAppliance site, String link, long day, long end) {
    double bytes =
        time.hours(day, Math.min(end, day + DAY - 1))
            .mapToDouble(hour -> site.bytesIn(hour, link))
            .sum();
    return Json.object()
        .put("TIMESTAMP", day)
        .put("INTERFACE", link)
        .put("ISWANSIDE", link.startsWith("wan"))
        .put("TX_BYTES", bytes)
        .put("MAX_BW_TX", site.kbps());
  }

  private long minutesIn(SimulatedEndpoint.Asked asked) {
    LocalDate first =
        LocalDate.ofInstant(
            Binder.STRICT.bind(Json.tree(asked.text("date")), Instant.class, "date"),
            ZoneOffset.UTC);
    long end = Math.min(time.now(), first.plusMonths(1).toEpochDay() * DAY);
    return Math.max(0, end - first.toEpochDay() * DAY) / 60;
  }

  private LongStream hours(SimulatedEndpoint.Asked asked) {
    return time.hours(asked.number("startTime"), asked.number("endTime"));
  }
}
