package dev.selvedge.skills.web;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.api.web.Route;
import dev.selvedge.api.web.Route.Audience;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.html.Html;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.load.PackSkill;
import dev.selvedge.skills.rank.FindSkill;
import dev.selvedge.sources.manifest.SkillNames;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the npm {@code skills} program asks of a registry. It downloads every skill of an index, so
 * each skill has an index of its own, and a source or the catalog has one only while it is small.
 */
final class RegistryApi {
  private static final String INDEX = "/.well-known/agent-skills/index.json";
  private static final String SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
  private static final int MAX_IN_INDEX = 100;

  /** The program sorts by {@code installs}, so equal ones keep our order. */
  record Found(String id, String name, String source, int installs) {}

  record Results(List<Found> skills) {}

  record Entry(String name, String description, String type, String url, String digest) {}

  record Index(@JsonProperty("$schema") String schema, List<Entry> skills) {}

  record Listed(String source, String skill, Verdict verdict) {}

  record Listing(List<Listed> skills, long total) {}

  private RegistryApi() {}

  static List<Route> routes() {
    return List.of(
        Route.get("/api/search", Audience.CATALOG, RegistryApi::search),
        Route.get(INDEX, Audience.CATALOG, RegistryApi::index),
        Route.get("/s/{+source}" + INDEX, Audience.CATALOG, RegistryApi::index),
        Route.get("/api/archive", Audience.CATALOG, RegistryApi::archive));
  }

  /** It prints {@code source@name}, which is then the address to install from. */
  private static PageResponse search(PageRequest visit) {
    String owner = visit.given("owner").map(name -> name + "/").orElse("");
    return new PageResponse.Document(
        new Results(
            visit
                .call(
                    "find_skill",
                    Json.object().put("query", visit.parameter("q")),
                    FindSkill.Output.class)
                .candidates()
                .stream()
                .filter(found -> found.source().regionMatches(true, 0, owner, 0, owner.length()))
                .map(
                    found ->
                        new Found(
                            found.source() + "/" + found.skill(),
                            found.skill(),
                            addressOf(visit, found.source()),
                            0))
                .toList()));
  }

  private static PageResponse index(PageRequest visit) {
    String[] named = visit.parameter("source").split("@", 2);
    List<SkillRef> skills =
        named.length == 2 ? List.of(new SkillRef(named[0], named[1])) : listed(visit);
    return new PageResponse.Document(
        new Index(SCHEMA, skills.stream().map(skill -> entry(visit, skill)).toList()));
  }

  private static List<SkillRef> listed(PageRequest visit) {
    ObjectNode input = SharedMarkup.input(visit, "source").put("limit", MAX_IN_INDEX);
    Listing listing = visit.call("list_skills", input, Listing.class);
    if (listing.total() > MAX_IN_INDEX) {
      throw ToolError.notFound(
          "An index holds "
              + MAX_IN_INDEX
              + " skills at most. Install one from "
              + visit.origin()
              + "/s/SOURCE@SKILL.");
    }
    return listing.skills().stream()
        .filter(skill -> skill.verdict() != Verdict.WITHHELD)
        .map(skill -> new SkillRef(skill.source(), skill.skill()))
        .toList();
  }

  private static Entry entry(PageRequest visit, SkillRef skill) {
    PackSkill.Output packed = visit.call(PackSkill.NAME, skill, PackSkill.Output.class);
    return new Entry(
        SkillNames.nearest(packed.skill().replaceAll("\\P{ASCII}", "-")),
        Texts.shorten(packed.description(), 1_024),
        "archive",
        visit.origin() + "/api/archive" + SharedMarkup.query(skill),
        "sha256:" + packed.sha256());
  }

  private static PageResponse archive(PageRequest visit) {
    PackSkill.Output packed =
        visit.call(
            PackSkill.NAME, SharedMarkup.input(visit, "source", "skill"), PackSkill.Output.class);
    return new PageResponse.Download(
        SkillNames.nearest(packed.skill()) + ".zip",
        "application/zip",
        () -> Base64.getDecoder().decode(packed.base64()));
  }

  private static String addressOf(PageRequest visit, String source) {
    return Stream.of(source.split("/", -1))
        .map(Html::encode)
        .collect(joining("/", visit.origin() + "/s/", ""));
  }
}
