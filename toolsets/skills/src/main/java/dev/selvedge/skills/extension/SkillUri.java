package dev.selvedge.skills.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * An address of the form {@code skill://SOURCE/NAME/PATH}. The source is one segment, with {@code
 * ~} and two hexadecimal digits for each byte that is not plain; where the skill is not called by
 * its name alone, the segment is {@code SOURCE@@SKILL} in the same spelling.
 *
 * @param path empty for the skill's folder
 */
record SkillUri(SkillRef skill, String name, String path) {
  static final String SCHEME = "skill://";

  private static final String BEFORE_SKILL = "@@";

  static SkillUri of(Skill skill, String path) {
    return new SkillUri(skill.ref(), skill.name(), path);
  }

  static Optional<SkillUri> parse(String uri) {
    try {
      return uri.startsWith(SCHEME)
          ? parseDecoded(decode(uri.substring(SCHEME.length())))
          : Optional.empty();
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  /** Takes what follows the scheme, with its percent escapes undone. */
  static Optional<SkillUri> parseDecoded(String address) {
    String[] parts = address.split("/", 3);
    if (parts.length < 2 || !parts[0].matches("[^%]*+")) {
      return Optional.empty();
    }
    try {
      String owner = decode(parts[0].replace('~', '%'));
      int split = owner.lastIndexOf(BEFORE_SKILL);
      SkillRef skill =
          split < 0
              ? new SkillRef(owner, parts[1])
              : new SkillRef(
                  owner.substring(0, split), owner.substring(split + BEFORE_SKILL.length()));
      return Optional.of(new SkillUri(skill, parts[1], parts.length == 3 ? parts[2] : ""));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    boolean isPlain = skill.skill().equals(name) && !skill.source().contains(BEFORE_SKILL);
    String owner = isPlain ? skill.source() : skill.source() + BEFORE_SKILL + skill.skill();
    return SCHEME
        + encode(owner).replace('%', '~')
        + "/"
        + encode(name)
        + (path.isEmpty() ? "" : "/" + encode(path).replace("%2F", "/"));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
