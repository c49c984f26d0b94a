package dev.selvedge.api;

import java.util.List;

/**
 * A skill that ships inside the program.
 *
 * @param owner a class beside which the folder {@code skills/<name>/} lies as resources
 * @param files the paths within that folder, {@code SKILL.md} among them
 */
public record BuiltInSkill(Class<?> owner, String name, List<String> files) {
  public BuiltInSkill(Class<?> owner, String name) {
    this(owner, name, List.of("SKILL.md"));
  }

  public byte[] read(String file) {
    return Resources.bytes(owner, "skills/" + name + "/" + file);
  }
}
