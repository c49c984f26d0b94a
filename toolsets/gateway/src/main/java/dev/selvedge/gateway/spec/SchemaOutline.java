package dev.selvedge.gateway.spec;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes a schema out for a reader: references resolved, cycles cut, and within a size. */
public final class SchemaOutline {
  private static final List<String> KEPT =
      List.of(
          "type",
          "format",
          "const",
          "default",
          "nullable",
          "readOnly",
          "deprecated",
          "minimum",
          "maximum",
          "minLength",
          "maxLength",
          "pattern");
  private static final int DEEPEST = 8;
  private static final int MAX_CHOICES = 40;

  /** Ends an attempt that has outgrown its room. */
  private static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLarge() {
      super(null, null, false, false);
    }
  }

  private final Spec spec;
  private final int descriptionLength;
  private final Deque<String> enclosing = new ArrayDeque<>();
  private int room;

  private SchemaOutline(Spec spec, int room, int descriptionLength) {
    this.spec = spec;
    this.room = room;
    this.descriptionLength = descriptionLength;
  }

  /** The deepest outline that fits. What is left out is named, so that it can be asked for. */
  public static JsonNode of(Spec spec, JsonNode schema, int room, int descriptionLength) {
    for (int length : new int[] {descriptionLength, descriptionLength / 4, 0}) {
      JsonNode best = null;
      try {
        for (int depth = 1; depth <= DEEPEST; depth++) {
          best = new SchemaOutline(spec, room, length).outline(schema, depth);
        }
      } catch (TooLarge _) {
        // The outline one level shallower stands.
      }
      if (best != null) {
        return best;
      }
    }
    return new SchemaOutline(spec, Integer.MAX_VALUE, 0).outline(schema, 0);
  }

  private JsonNode outline(JsonNode schema, int depth) {
    String ref = schema.path("$ref").asString(schema.at("/allOf/0/$ref").asString(""));
    String name = ref.substring(ref.lastIndexOf('/') + 1);
    if (!ref.isEmpty() && enclosing.contains(ref)) {
      return spend(Json.object().put("recursive", name));
    }
    ObjectNode flat = spec.flatten(schema);
    ObjectNode out = Json.object();
    KEPT.stream()
        .filter(keyword -> flat.has(keyword) && flat.get(keyword).toString().length() < 200)
        .forEach(keyword -> out.set(keyword, flat.get(keyword)));
    if (flat.path("enum").isArray()) {
      ArrayNode choices =
          out.putArray("enum").addAll(flat.get("enum").valueStream().limit(MAX_CHOICES).toList());
      if (flat.get("enum").size() > MAX_CHOICES) {
        choices.add("and " + (flat.get("enum").size() - MAX_CHOICES) + " more");
      }
    }
    String description =
        ControlCodes.oneLine(
            Texts.head(SpecCompiler.text(flat, "description"), 2 * descriptionLength));
    if (!description.isEmpty()) {
      out.put("description", Texts.shorten(description, descriptionLength));
    }
    List<JsonNode> alternatives = Spec.alternativesOf(flat);
    if (depth <= 0 && (flat.has("properties") || !alternatives.isEmpty() || flat.has("items"))) {
      return spend(out.put("not_shown", name.isEmpty() ? "its parts" : name));
    }
    if (flat.has("required")) {
      out.set(
          "required", Json.array().addAll(flat.get("required").valueStream().distinct().toList()));
    }
    spend(out);
    enclosing.push(ref);
    flat.path("properties")
        .forEachEntry(
            (property, inner) -> {
              room -= property.length() + 4;
              out.withObjectProperty("properties").set(property, outline(inner, depth - 1));
            });
    // A list or a choice adds no level for the reader, unless it is one of an endless chain.
    int same = enclosing.size() > 3 * DEEPEST ? 0 : depth;
    if (flat.path("items").isObject()) {
      out.set("items", outline(flat.get("items"), same));
    }
    if (flat.path("additionalProperties").isObject()
        && !flat.get("additionalProperties").isEmpty()) {
      out.set(
          "additionalProperties",
          depth <= 0 ? Json.object() : outline(flat.get("additionalProperties"), depth - 1));
    }
    alternatives.forEach(
        alternative ->
            out.withArrayProperty("oneOf")
                .add(outline(alternative, enclosing.size() == 1 ? same : depth - 1)));
    enclosing.pop();
    return out;
  }

  private ObjectNode spend(ObjectNode part) {
    room -= part.toString().length() + 16;
    if (room < 0) {
      throw new TooLarge();
    }
    return part;
  }
}
