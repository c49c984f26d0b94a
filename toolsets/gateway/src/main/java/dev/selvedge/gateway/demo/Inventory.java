package dev.selvedge.gateway.demo;

import static dev.selvedge.gateway.demo.SimulatedEndpoint.row;
import static dev.selvedge.gateway.demo.SimulatedTime.DAY;
import static dev.selvedge.gateway.demo.SimulatedTime.HOUR;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The simulated appliances themselves: their settings, tunnels, licences and backups. */
final class Inventory {
  private final SimulatedTime time;
  private final Map<String, JsonNode> settings = new HashMap<>();
  private final Map<String, JsonNode> addressGroups = new TreeMap<>();

  Inventory(SimulatedTime time) {
    this.time = time;
  }

  List<SimulatedEndpoint> endpoints() {
    return List.of(
        SimulatedEndpoint.of(
            "GET /gms/versions",
            "Get the Orchestrator's release",
            _ -> row("current", "9.7.1.40012", "installed", List.of("9.7.1.40012"))),
        SimulatedEndpoint.of(
            "GET /appliance nePk", "List appliances with their state", Inventory::appliances),
        SimulatedEndpoint.of("DELETE /appliance nePk*", "Delete an appliance", _ -> row()),
        SimulatedEndpoint.of(
            "GET /appliance/rest nePk* url*", "Read from an appliance's own API", this::setting),
        SimulatedEndpoint.of(
            "POST /appliance/rest nePk* url*",
            "Change an appliance through its own API",
            asked ->
                store(
                    settings,
                    SimulatedAppliance.of(asked).nePk() + asked.text("url"),
                    asked.body())),
        SimulatedEndpoint.of(
            "GET /ipObjects/addressGroup name", "List address groups", this::addressGroups),
        SimulatedEndpoint.of(
            "POST /ipObjects/addressGroup",
            "Create or update an address group",
            asked -> store(addressGroups, asked.body().path("name").asString(""), asked.body())),
        SimulatedEndpoint.of(
            "DELETE /ipObjects/addressGroup name*",
            "Delete an address group",
            asked -> row("deleted", addressGroups.remove(asked.text("name")) != null)),
        SimulatedEndpoint.of("GET /authentication/logout", "End the session", _ -> row()),
        SimulatedEndpoint.of(
            "GET /tunnels2/physical operStatus alias",
            "List underlay tunnels",
            _ -> SimulatedAppliance.byNePk(Inventory::underlay)),
        SimulatedEndpoint.of(
            "GET /tunnels2/bonded operStatus alias",
            "List overlay tunnels",
            _ -> SimulatedAppliance.byNePk(Inventory::overlay)),
        SimulatedEndpoint.of(
            "GET /maintenanceMode",
            "List appliances in maintenance",
            _ -> row("pauseOrchestration", List.of())),
        SimulatedEndpoint.of(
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
        SimulatedEndpoint.of(
            "GET /license/portal/appliance",
            "List appliance licences",
            _ -> row("data", SimulatedAppliance.ALL.stream().map(this::licence).toList())),
        SimulatedEndpoint.of(
            "GET /appliance/backup nePk* runningConfig",
            "List an appliance's backups",
            asked -> backups(SimulatedAppliance.of(asked))));
  }

  private static List<ObjectNode> appliances(SimulatedEndpoint.Asked asked) {
    return SimulatedAppliance.ALL.stream()
        .filter(site -> site.nePk().startsWith(asked.text("nePk")))
        .map(
            site ->
                Json.object()
                    .put("nePk", site.nePk())
                    .put("hostName", site.name())
                    .put("site", site.city())
                    .put("model", "EC-V")
                    .put("softwareVersion", site.version())
                    .put("state", site.isSilent() ? 2 : 1)
                    .put("rebootRequired", site.hasDeadTunnel())
                    .put("password", "simulated-" + site.name()))
        .toList();
  }

  private JsonNode setting(SimulatedEndpoint.Asked asked) {
    ObjectNode neighbor =
        row("remote_as", 65_001, "password", "simulated-bgp-secret", "enable", true);
    return settings.getOrDefault(
        SimulatedAppliance.of(asked).nePk() + asked.text("url"), row("10.0.0.1", neighbor));
  }

  private Object addressGroups(SimulatedEndpoint.Asked asked) {
    return asked.text("name").isEmpty()
        ? List.copyOf(addressGroups.values())
        : Optional.ofNullable(addressGroups.get(asked.text("name")))
            .orElseThrow(() -> ToolError.notFound("No such group"));
  }

  private static ObjectNode underlay(SimulatedAppliance site) {
    String first = site.isSilent() ? "Down" : "Up - Active";
    String second = site.isSilent() || site.hasDeadTunnel() ? "Down" : "Up - Idle";
    return Json.object()
        .set("tunnel_1", row("alias", "to-hub-mpls", "operStatus", first))
        .set("tunnel_2", row("alias", "to-hub-internet", "operStatus", second));
  }

  private static ObjectNode overlay(SimulatedAppliance site) {
    String state = site.isSilent() ? "Down" : "Up - Active";
    return row("bondedTunnel_1", row("alias", "to-hub-default", "operStatus", state));
  }

  private ObjectNode licence(SimulatedAppliance site) {
    long ends = time.started() + site.licenceDays() * DAY + HOUR;
    return row("applianceId", site.nePk(), "expirationDate", 1_000 * ends);
  }

  private List<ObjectNode> backups(SimulatedAppliance site) {
    return site.backupAge() < 0
        ? List.of()
        : List.of(row("id", 1, "backupTime", time.started() - site.backupAge() * DAY));
  }

  private static JsonNode store(Map<String, JsonNode> place, String key, JsonNode value) {
    place.put(key, value);
    return value;
  }
}
