package dev.selvedge.skills.catalog;

/** What a search may know of a skill. Its source and path are left out on purpose. */
public record SkillText(
    long id, String textSha256, String name, String description, String whenToUse, String body) {}
