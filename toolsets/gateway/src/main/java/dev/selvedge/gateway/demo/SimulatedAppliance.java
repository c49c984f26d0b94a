package dev.selvedge.gateway.demo;

import static dev.selvedge.gateway.demo.SimulatedEndpoint.row;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One of five made-up appliances. Their faults are described in {@link SimulatedNetwork}. */
record SimulatedAppliance(
    String nePk,
    String name,
    String city,
    String version,
    int minutesDown,
    int kbps,
    int peak,
    int backupAge,
    int licenceDays) {
  static final List<SimulatedAppliance> ALL =
      List.of(
          new SimulatedAppliance(
              "1.NE", "hq-london", "London", "9.6.2.1_107093", 0, 1_000_000, 48, 1, 400),
          new SimulatedAppliance(
              "2.NE", "dc-frankfurt", "Frankfurt", "9.6.2.1_107093", 0, 1_000_000, 68, 2, 400),
          new SimulatedAppliance(
              "3.NE", "branch-oslo", "Oslo", "9.5.4.0_104211", 180, 100_000, 92, 45, 30),
          new SimulatedAppliance(
              "4.NE", "branch-lima", "Lima", "9.3.8.0_96120", 0, 50_000, 0, -1, -3),
          new SimulatedAppliance(
              "5.NE", "branch-pune", "Pune", "9.6.2.1_107093", 12, 200_000, 36, 6, 400));

  static SimulatedAppliance of(SimulatedEndpoint.Asked asked) {
    return ALL.stream()
        .filter(site -> site.nePk().equals(asked.text("nePk")))
        .findFirst()
        .orElseThrow(() -> new ToolError(ErrorCode.UNEXPECTED, "Internal error"));
  }

  /** An object with one value for each appliance, under its nePk. */
  static ObjectNode byNePk(Function<SimulatedAppliance, Object> value) {
    return row(ALL.stream().flatMap(site -> Stream.of(site.nePk(), value.apply(site))).toArray());
  }

  boolean isSilent() {
    return peak == 0;
  }

  boolean hasDeadTunnel() {
    return name.equals("branch-pune");
  }

  /** The load on wan0 is {@code peak} percent from 09:00 to 17:00, and else a quarter of that. */
  double bytesIn(long hourStart, String link) {
    long hour = hourStart / SimulatedTime.HOUR % 24;
    return kbps
        * 1_000.0
        / 8
        * SimulatedTime.HOUR
        * peak
        / 100
        * (hour >= 9 && hour < 17 ? 1 : 0.25)
        * (link.equals("wan1") ? 0.5 : 1);
  }
}
