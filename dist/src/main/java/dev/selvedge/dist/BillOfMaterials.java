package dev.selvedge.dist;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A CycloneDX bill of materials: what Maven resolved, amended to what one package holds. */
final class BillOfMaterials {
  private final ObjectNode document;

  private BillOfMaterials(ObjectNode document) {
    this.document = document;
  }

  static BillOfMaterials read(Path file) throws IOException {
    BillOfMaterials bill =
        new BillOfMaterials((ObjectNode) Json.parse(Files.readString(file), file.toString()));
    for (JsonNode component : bill.components()) {
      // The plugin takes JLine's "The BSD License" for the old one, though its URL names this.
      if (component.path("group").asString().equals("org.jline")) {
        ((ObjectNode) component)
            .putArray("licenses")
            .addObject()
            .putObject("license")
            .put("id", "BSD-3-Clause");
      }
    }
    return bill;
  }

  BillOfMaterials copy() {
    return new BillOfMaterials(document.deepCopy());
  }

  String version() {
    return program().path("version").asString();
  }

  /** All that is not our own, by name. */
  List<JsonNode> thirdParties() {
    return components()
        .valueStream()
        .filter(this::isThirdParty)
        .sorted(Comparator.comparing(BillOfMaterials::title))
        .toList();
  }

  static String title(JsonNode component) {
    return (component.has("group") ? component.path("group").asString() + ":" : "")
        + (component.path("name").asString() + " " + component.path("version").asString(""))
            .strip();
  }

  static String jarOf(JsonNode component) {
    return component.path("name").asString()
        + "-"
        + component.path("version").asString("")
        + ".jar";
  }

  /** Gives a jar's entry the hash of the file as it is shipped. */
  void ship(Path jar) throws IOException {
    String name = jar.getFileName().toString();
    ObjectNode component =
        name.equals(jarOf(program()))
            ? program()
            : (ObjectNode)
                components()
                    .valueStream()
                    .filter(candidate -> jarOf(candidate).equals(name))
                    .findFirst()
                    .orElseThrow(
                        () -> ToolError.conflict(name + " is not in the SBOM. Run this again."));
    String hash = Sha256.of(jar);
    if (isThirdParty(component)
        && !component.path("hashes").findValuesAsString("content").contains(hash)) {
      component
          .putObject("pedigree")
          .put(
              "notes",
              "Repacked with its code unchanged: unsealed, or without some native libraries or"
                  + " their debug symbols.");
    }
    component.putArray("hashes").addObject().put("alg", "SHA-256").put("content", hash);
  }

  /** Adds a part that Maven does not know of. */
  ObjectNode add(String type, String name, String licence, String description) {
    ObjectNode component =
        components()
            .addObject()
            .put("type", type)
            .put("bom-ref", name)
            .put("name", name)
            .put("description", description);
    if (!licence.isEmpty()) {
      component.putArray("licenses").addObject().put("expression", licence);
    }
    for (JsonNode dependency : document.path("dependencies")) {
      if (dependency.path("ref").equals(program().path("bom-ref"))) {
        ((ArrayNode) dependency.path("dependsOn")).add(name);
      }
    }
    return component;
  }

  /** The licences' texts are left to the notices, which have each once. */
  void write(Path file) throws IOException {
    ObjectNode brief = document.deepCopy();
    brief.findValues("license").forEach(licence -> ((ObjectNode) licence).remove("text"));
    Files.writeString(file, Json.pretty(brief) + "\n");
  }

  private boolean isThirdParty(JsonNode component) {
    return !component.path("group").equals(program().path("group"));
  }

  private ObjectNode program() {
    return (ObjectNode) document.at("/metadata/component");
  }

  private ArrayNode components() {
    return (ArrayNode) document.path("components");
  }
}
