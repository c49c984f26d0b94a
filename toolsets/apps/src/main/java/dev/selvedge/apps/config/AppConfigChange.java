package dev.selvedge.apps.config;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Role;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One difference between two documents. */
public record AppConfigChange(
    @Doc("The field, such as port or env.MODE") String path,
    @Doc("What making it does to the running application") Impact impact,
    @Doc("The least role that may make it") Role role,
    @Doc("The value before, if there was one") @Untrusted @Nullable JsonNode from,
    @Doc("The value after; absent if it is removed") @Untrusted @Nullable JsonNode to) {
  /** From the mildest to the gravest. */
  public enum Impact {
    /** No process stops. */
    LIVE,
    /** It is back soon, at the same address. */
    RESTART,
    /** Its users will notice, so it must be confirmed. */
    DISRUPTIVE,
    /** It cannot be changed in place. */
    FIXED
  }

  public String describe() {
    return path
        + ": "
        + (from == null ? "(none)" : Json.compact(from))
        + " -> "
        + (to == null ? "(removed)" : Json.compact(to))
        + " ["
        + JsonShape.nameOf(impact)
        + "]";
  }
}
